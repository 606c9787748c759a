"""With `turns`, odds also count what statuses do afterwards."""

import copy
from types import SimpleNamespace

import pytest

from scathe import (
    Abilities,
    Armour,
    Combat,
    Damaged,
    Died,
    Effect,
    Health,
    MemoryStore,
    ScatheError,
    Traits,
    Weapon,
    bind,
)
from tests.systems.odds.brute import answers, brute
from tests.systems.odds.test_every_face import small_dice
from tests.systems.odds.test_in_a_game import WRITES, Shield, Stats, Watched, absorb

STATUSES = {
    "doomed": {"turns": 3, "tick": "5 dark"},
    "rotting": {"turns": 2, "tick": "1d2 dark", "stacks": 2, "fades": True},
    "gripped": {"turns": 5, "tick": "2 dark", "save_ends": 3},
    "leeched": {"turns": 3, "tick": "1 dark", "triggers": [{"when": "turn", "heal": 1, "to": "other"}]},
    "knitting": {"triggers": [{"when": "turn", "heal": "1d2"}]},
    "padded": {"turns": 1, "absorbs": 3},
}


def fight(**options):
    return Combat(small_dice("standard").extend(statuses=STATUSES), store=MemoryStore(), **options)


def giving(status, damage=None):
    return Weapon(damage, effects=[Effect(status=status)])


def and_then_wait(target, strike, turns):
    """For `brute`: the real thing, followed by real time."""

    def play(combat):
        hit = strike(combat)
        combat.drain()
        combat.advance(turns=turns)
        later = [event for event in combat.drain() if event.target == target]
        deaths = [event for event in later if isinstance(event, Died)]
        return SimpleNamespace(
            hp_lost=hit.hp_lost + sum(event.hp_lost for event in later if isinstance(event, Damaged)),
            landed=hit.landed,
            killed=hit.killed or bool(deaths),
            destroyed=hit.destroyed or any(event.destroyed for event in deaths),
        )

    return play


def assert_same(odds, expected):
    assert answers(odds) | {"kill_within": None} == expected | {"kill_within": None}


@pytest.mark.parametrize("budget", [100_000, 100])
def test_five_a_turn_kills_twelve_hit_points_in_the_third_turn(budget):
    combat = fight()
    target, curse = combat.store.create(Health(12)), giving("doomed", "1d1000-1000 dark")
    two, three = (combat.odds(target, curse, turns=turns, budget=budget) for turns in (2, 3))
    assert (two.kill, two.hp_lost, two.statuses) == (0, {10: 1}, {"doomed": 1})
    assert (three.kill, three.hp_lost, three.kill_within, three.exact) == (1, {12: 1}, (0,), budget > 100)


@pytest.mark.parametrize(
    ("weapon", "body", "has", "turns"),
    [
        (giving("rotting", "1d2 dark"), [Health(6)], ["rotting"], 3),
        (giving("gripped"), [Health(5)], [], 3),
        (giving("doomed"), [Health(9), Abilities("knitting")], ["padded"], 2),
        (giving("doomed"), [Health(4), Traits("hero")], [], 30),
        (giving("burning", "1d2 dark"), [Health(30), Armour(1)], [], 1),
        (Weapon("10 cold"), [Health(30)], ["chilled"], 4),
        (Weapon("4 slashing"), [Health(6)], [], 2),
    ],
)
def test_it_equals_trying_every_face_and_changes_nothing(weapon, body, has, turns):
    combat = fight()
    you, target = combat.store.create(Health(9), weapon), combat.store.create(*copy.deepcopy(body))
    for status in has:
        combat.afflict(target, status)
    before = combat.save()
    odds = combat.attack_odds(you, target, turns=turns)
    assert combat.save() == before
    assert_same(odds, brute(combat, target, and_then_wait(target, lambda twin: twin.attack(you, target), turns)))


def test_time_passes_once_after_all_the_hits():
    combat = fight()
    assert combat.odds(combat.store.create(Health(50)), giving("doomed", "1 dark"), hits=3, turns=9).hp_lost == {18: 1}


@pytest.mark.parametrize("already", [True, False])
def test_the_giver_of_a_status_gets_what_its_turns_give(already):
    combat = fight()
    you, target = combat.store.create(Health(1, 9)), combat.store.create(Health(9))
    if already:
        combat.afflict(target, "leeched", source=you)
    assert combat.odds(target, "1 dark" if already else giving("leeched"), source=you, turns=2).source_hp == {2: 1}


@pytest.mark.parametrize("vitals", [Stats, Watched])
def test_a_games_step_in_ticks_sees_the_hit_points_so_far_and_leaves_no_trace(vitals):
    def spare_the_weak(hit):
        if hit.read(vitals).hp < 15:
            hit.reduce(4)

    combat = fight(health=bind(vitals))
    for step in absorb, spare_the_weak:
        combat.steps.insert(step.__name__, step, before="hit_points", ticks=True)
    target = combat.store.create(health := vitals(20), shield := Shield(3))
    assert combat.odds(target, giving("doomed"), turns=3).hp_lost == {2 + 5 + 1: 1}
    assert (health.hp, shield, WRITES) == (20, Shield(3), [])


def test_a_callback_in_the_middle_of_a_wait_gets_the_odds_from_that_moment():
    combat, seen = fight(), []
    ticking, target = combat.store.create(Health(50)), combat.store.create(Health(50))
    combat.afflict(target, "padded", turns=2)
    combat.afflict(ticking, "doomed", turns=1)
    combat.subscribe(lambda event: seen.append(combat.odds(target, giving("doomed"), turns=1).mean))
    combat.advance(turns=1.5)
    assert seen[0] == 2 and combat.statuses(target) == {"padded": combat.seconds_per_turn / 2}


@pytest.mark.parametrize("turns", [-1, 101, 1.5])
def test_bad_turns_are_refused(turns):
    combat = fight()
    with pytest.raises(ScatheError, match="turns must be a whole number from 0 to 100"):
        combat.odds(combat.store.create(Health(5)), "1 dark", turns=turns)
