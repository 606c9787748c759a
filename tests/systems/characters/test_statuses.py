"""Statuses in real time, with separate stacks, that end with their giver, and that absorb."""

import esper
import pytest

from scathe import Abilities, Combat, Effect, Health, MemoryStore, Recovered, Weapon

GRAPPLED = {"forever": True, "rooted": True, "ends_with_giver": True}


@pytest.mark.parametrize("slices", [1, 3, 7, 180])
def test_seconds_and_every(dungeon, slices):
    fight = dungeon("action", statuses={"scorched": {"seconds": 2, "every": 0.25, "tick": "1 fire"}})
    fight.afflict(you := fight.character(), "scorched")
    for _ in range(slices):
        fight.advance(seconds=3 / slices)
    assert (fight.lost(you), fight.statuses(you)) == (8, {})


def test_separate_stacks_each_have_their_own_time(dungeon):
    fight = dungeon(statuses={"cut": {"turns": 3, "tick": "2", "separate": True}})
    fight.afflict(you := fight.character(), "cut")
    fight.advance(turns=2)
    fight.afflict(you, "cut")
    assert fight.stacks(you, "cut") == 2
    fight.advance(turns=9)
    assert fight.lost(you) == 12 and len(fight.events(Recovered)) == 1


def test_separate_stacks_each_have_their_own_giver_and_push_out_the_oldest(dungeon):
    fight = dungeon(statuses={"curse": {"tick": "{giver.level}", "separate": True, "stacks": 2, "speed": -10}})
    you = fight.character(hp=500)
    for level in (1, 10, 100):
        fight.afflict(you, "curse", source=fight.character(level=level))
    fight.advance(turns=1)
    assert (fight.lost(you), fight.speed(you)) == (110, 0.8)
    fight.apply(you, Effect(cure="curse", stacks=1))
    fight.advance(turns=1)
    assert fight.lost(you) == 210


@pytest.mark.parametrize("end", ["falls", "is deleted", "is set to 0"])
def test_a_status_ends_with_its_giver(dungeon, end):
    fight = dungeon(statuses={"held": GRAPPLED})
    you, snake = fight.character(), fight.character()
    fight.afflict(you, "held", source=snake)
    assert not fight.can_move(you)
    if end == "falls":
        fight.hit(snake, 99)
    elif end == "is deleted":
        esper.delete_entity(snake, immediate=True)
    else:
        fight.get(snake, Health).hp = 0
    assert fight.can_move(you) and fight.statuses(you) == {}
    (loaded := Combat(store=MemoryStore())).load(fight.save())
    assert loaded.can_move(1)
    if end != "falls":
        fight.advance(turns=1)
    assert [event.status for event in fight.events(Recovered)] == ["held"]


def test_a_shield_of_dice_is_rolled_when_it_is_given_and_the_better_one_stays(dungeon):
    fight = dungeon(statuses={"false life": {"absorbs": "1d4+{giver.level}"}})
    you, seen = fight.character(level=4), []
    for face in (3, 1, 4):
        fight.roll(damage=[face]).afflict(you, "false life", source=you)
        seen.append(fight.absorbs(you))
    assert seen == [7, 7, 8] and fight.hit(you, 10).hp_lost == 2 and fight.statuses(you) == {}


def test_a_formula_in_a_shield_is_not_worked_out_again(dungeon):
    fight = dungeon(statuses={"bark": {"absorbs": "{hp / 2}"}})
    you = fight.character(Abilities("bark"), hp=20)
    assert [fight.hit(you, damage).hp_lost for damage in (4, 8, 3)] == [0, 2, 3]


def test_a_shield_for_some_types_is_used_before_a_general_one(dungeon):
    fight = dungeon(statuses={"barrier": {"absorbs": 10}, "fire ward": {"absorbs": 6, "absorbs_types": "fire"}})
    you = fight.character()
    assert fight.afflict(you, "barrier") and fight.afflict(you, "fire ward")
    fight.hit(you, "3 slashing + 8 fire")
    assert (fight.absorbs(you), list(fight.statuses(you))) == (5, ["barrier"])


def test_a_helpless_target_can_keep_its_dodge(dungeon):
    fight = dungeon("d20", statuses={"held fast": {"helpless": True}})
    rules = fight.rules.extend(to_hit={"helpless_dodge": True})
    combat = Combat(rules)
    you, orc = fight.character(Weapon("1")), fight.character()
    combat.afflict(orc, "held fast")
    assert float(combat.attack_odds(you, orc).hit) == 0.55
