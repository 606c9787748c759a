"""The number `move`, which scales steps and nothing else."""

import pytest

from scathe.game.encounter import Move, Strike
from scathe.game.encounter.state import TURN
from tests.game.encounter.stage import DUMMY, staged, until

ROAD = "aA............"


def walker(tables, **fields):
    creatures = {"dummy": DUMMY, "walker": DUMMY | fields}
    return until(staged(ROAD, tables=tables | {"creatures": creatures}, A="walker", a="dummy"), 1)


def fleet(**numbers):
    return {"statuses": {"fleet": {"forever": True, **numbers}}}


def turns_taken(fight, command):
    start = fight.state.now
    fight.do(command)
    return (fight.fighter(1).ready - start) / TURN


@pytest.mark.parametrize(
    ("tables", "fields"),
    [
        ({}, {"move": 200}),
        (fleet(move=100), {"abilities": ["fleet"]}),
        (fleet(move="{25 * wind}") | {"attributes": {"wind": 4}}, {"abilities": ["fleet"]}),
        ({"items": {"boots": {"slot": "feet", "move": 100}}}, {"equipment": ["boots"]}),
        ({"suits": {"silks": {"kind": "leather", "move": 100}}}, {"armour": "silks"}),
    ],
    ids=["creature", "ability", "formula", "item", "suit"],
)
def test_a_fast_walker_goes_twice_as_far_in_a_turn(tables, fields):
    fight = walker(tables, **fields)
    assert turns_taken(fight, Move((13, 0))) == 1
    assert fight.fighter(1).at == (9, 0)


def test_it_attacks_no_faster():
    assert turns_taken(walker(fleet(move=100), abilities=["fleet"]), Strike(2)) == 1


def test_move_and_speed_multiply():
    assert turns_taken(walker(fleet(move=100), abilities=["fleet"], speed=200), Move((5, 0))) == 0.25


@pytest.mark.parametrize(("move", "steps", "turns"), [(-50, 2, 1), (-500, 1, 2.5)])
def test_a_slow_walker_still_takes_a_step(move, steps, turns):
    fight = walker({})
    fight.combat.add_modifier(fight.entity(1), "mud", move=move)
    assert turns_taken(fight, Move((13, 0))) == turns
    assert fight.fighter(1).at == (1 + steps, 0)


def test_a_hurt_leg_can_slow_only_the_steps():
    fight = staged(ROAD, A={"injuries": {"left leg": ["broken"]}}, a={})
    fight.switch_rules(fight.rules.extend(parts={"left leg": {"speed": 0, "move": -50}}))
    assert (fight.move_range(fight.fighter(1)), fight.action_points(fight.fighter(1))) == (2, 4)
