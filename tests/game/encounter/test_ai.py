import random

import pytest

from scathe.game.encounter import Encounter, Extinguish, Move, Repair, SetHitPoints, Strike, Treat, Use, Wait, Wear
from tests.game.encounter.stage import act, kinds, staged, until

CASTER = {"changes": {"spells": ["fireball", "force bolt"]}}
BURNS = {"statuses": {"burning": 9}}


@pytest.mark.parametrize(
    ("map", "marks", "choice"),
    [
        ("A.....a", {"A": {"changes": {"sidearms": ["bow"]}}, "a": {}}, Strike(2, "bow")),
        ("A.....a", {"A": "mage", "a": {}}, Strike(2, "fireball")),
        ("A.....a", {"A": CASTER, "a": "fire imp"}, Strike(2, "force bolt")),
        ("A.....a", {"A": "cleric", "a": "necromancer"}, Use(1, "shield")),
        ("Aa", {"A": {"kind": "knight", "hp_left": 5}, "a": {}}, Use(1, "potion")),
        ("BAa", {"A": "cleric", "B": {"hp_left": 0}, "a": {}}, Use(2, "healing touch")),
        ("B..Aa", {"A": "cleric", "B": {"hp_left": 0}, "a": {}}, Move((1, 0))),
        ("B.A...a", {"A": "druid", "B": {"hp_left": 9}, "a": {}}, Strike(2, "bloom")),
        ("Aa", {"A": {"injuries": {"torso": ["bleeding"] * 2}}, "a": {}}, Strike(2, "blow")),
        ("Aa", {"A": {"injuries": {"torso": ["bleeding"] * 3}}, "a": {}}, Treat(1)),
        ("A..a", {"A": BURNS, "a": {}}, Extinguish(1)),
        ("A..a", {"A": {"kind": "scarecrow", **BURNS}, "a": {}}, Move((2, 0))),
        ("~.A..a", {"A": BURNS, "a": {}}, Move((0, 0))),
        ("BA..a", {"A": {}, "B": BURNS, "a": {}}, Extinguish(2)),
        ("BA..a", {"A": "smith", "B": {"kind": "knight", "armour_left": 0}, "a": {"lurks": 1}}, Repair(2)),
        ("A..a", {"A": {"kind": "knight", "armour_left": 0}, "a": {}}, Wear(0)),
        ("Ac.a", {"A": {}, "c": "crate", "a": {}}, Strike(2, "blow")),
        ("A..a", {"A": {"lurks": 2}, "a": {}}, Wait()),
        ("A.a", {"A": {"lurks": 2}, "a": {}}, Move((1, 0))),
        ("A^.a", {"A": {}, "a": {}}, Wait()),
        ("Aa", {"A": {}, "a": {"statuses": {"asleep": 9}}}, Strike(2, "blow", aim="left leg")),
        ("A..aB", {"A": "stormcaller", "a": {"on": "water"}, "B": {"on": "water"}}, Strike(2, "wind blade")),
        ("A..a", {"A": "archer", "a": {"on": "oil"}}, Strike(2, "fire arrows")),
    ],
)
def test_the_ai_chooses(map, marks, choice):
    assert until(staged(map, **marks), 1).suggest() == choice


def test_it_treats_a_bleeding_friend():
    fight = staged("AB....a", A={}, B={}, a="archer")
    act(fight, 3, Strike(2, aim="head"), attack=[19], damage=[3] * 9)
    assert until(fight, 1).suggest() == Treat(2)


def test_it_raises_a_dead_friend():
    fight = staged("AB....a", A="cleric", B={}, a={})
    fight.do(SetHitPoints(2, 0))
    assert until(fight, 1).suggest() == Use(2, "raise dead")


def test_it_finds_its_way_through_a_maze():
    fight = staged("A#...#a .#.#.#. ...#...", A="knight", a={"kind": "goblin", "lurks": 1})
    assert fight.run().winner == "west"


def test_choosing_touches_neither_the_dice_nor_the_global_random():
    fight, outside = Encounter("opening", seed=1, private=True), random.getstate()
    while fight.current:
        before = fight.combat.save()
        assert fight.suggest() == fight.suggest()
        assert fight.combat.save() == before
        fight.step()
    assert random.getstate() == outside


@pytest.mark.parametrize(
    "fight",
    [
        lambda: Encounter("fire imp(weapon=fire bolt, damage=4 fire) v fire imp(damage=4 fire)", private=True, seed=1),
        lambda: Encounter("goblin(reduction=99) v goblin(reduction=99)", private=True, seed=1),
        lambda: staged("A#a", A="archer", a="archer"),
        lambda: staged("A_a", A="knight", a="troll"),
    ],
)
def test_a_fight_that_nobody_can_win_is_a_draw(fight):
    fight = fight()
    assert fight.run().winner is None
    assert kinds(fight.log)[-1] == "Ended"
    assert fight.turn < 250


def test_a_person_may_dawdle_without_a_draw():
    fight = staged("A#a", A={}, a={})
    for _ in range(100):
        fight.do(Wait())
    assert fight.outcome is None
