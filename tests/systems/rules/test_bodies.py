"""A creature can have its own body parts, or none."""

import pickle
from fractions import Fraction

import pytest

from scathe import Bestiary, Body, Combat, Effect, Injury, MemoryStore, ScatheError, Weapon, Wound
from tests.systems.rules.stage import Stage


def test_a_creature_with_no_parts_makes_no_save_and_takes_no_wound(fight):
    hit = fight.hit(ooze := fight.creature(Body(), hp=30), "20 slashing")
    assert (fight.hp(ooze), fight.injuries(ooze), fight.parts(ooze)) == (10, [], [])
    assert hit.lines[-1].text == "it has no body parts to injure"


def test_nothing_else_injures_a_creature_with_no_parts(fight):
    ooze = fight.creature(Body())
    fight.swing(Weapon("3 blunt"), face=20, at=ooze)
    fight.hit(ooze, "2 bleed")
    fight.apply(ooze, Effect(injury="broken", save=True))
    fight.roll(damage=[4] * 6).fall(ooze, 30)
    assert fight.afflict(ooze, "bleeding").reason == "bleeding does not take hold, since it is without body parts"
    assert (fight.lost(ooze), fight.injuries(ooze)) == (29, [])


def test_a_wound_falls_on_one_of_its_own_parts(fight):
    eel = fight.creature(Body("Tail", "head"), hp=30)
    fight.roll(save=[1], part=[2]).hit(eel, "20 slashing")
    assert (fight.parts(eel), fight.injuries(eel)) == (["head", "tail"], [("tail", "plain")])
    assert fight.drain()[-1].text(you=eel) == "You are wounded in the tail."
    assert fight.hit(eel, 1).dealt == 1
    assert fight.treat(eel, part="tail") and fight.injuries(eel) == []


def test_a_full_part_spills_only_into_parts_that_it_has(fight):
    worm = fight.creature(Body("torso", "left leg"), Wound([Injury("torso") for _ in range(3)]))
    fight.swing(Weapon("1 slashing"), face=19, at=worm, aim="torso")
    assert fight.injuries(worm)[-1] == ("left leg", "bleeding")


def test_a_fall_breaks_one_of_its_own_parts(fight):
    fight.roll(damage=[4, 1, 1, 1, 1], part=[1, 2]).fall(eel := fight.creature(Body("head", "tail")), 25)
    assert fight.injuries(eel) == [("tail", "broken")]


def test_aiming_at_a_part_that_it_lacks_is_refused_and_a_misspelt_one_raises(fight):
    eel = fight.creature(Body("head", "tail"))
    assert fight.swing(Weapon("1 slashing"), face=None, at=eel, aim="right arm").reason == "the target has no right arm"
    with pytest.raises(ScatheError, match="did you mean 'tail'"):
        fight.swing(Weapon("1 slashing"), face=None, at=eel, aim="tial")
    with pytest.raises(ScatheError, match="unknown body part 'tail'"):
        fight.speed(fight.creature(Wound([Injury("tail")])))


def test_a_rulebook_gives_numbers_to_a_part_that_is_not_usual():
    fight = Stage(parts={"wing": {"usual": False, "speed": -30}})
    fight.swing(Weapon("1 slashing"), face=19, at=(bat := fight.creature(Body("head", "wing"))), aim="wing")
    assert fight.speed(bat) == 0.7
    assert "wing" not in fight.parts(fight.creature())
    assert fight.parts(fight.thing()) == []


def test_odds_follow_the_body():
    combat = Stage()
    combat.context.dice = Combat().dice
    man, eel, ooze = (combat.creature(*body, hp=30) for body in ((), [Body("head", "tail")], [Body()]))
    odds = [combat.odds(one, "20 slashing") for one in (man, eel, ooze)]
    assert [(one.wound, one.wound_above) for one in odds] == [(Fraction(1, 2), 15), (Fraction(1, 2), 15), (0, None)]


@pytest.mark.parametrize("party", [False, True])
def test_a_body_and_its_injuries_are_saved(fight, party):
    both = [fight.creature(Body("head", "tail"), Wound([Injury("tail")])), fight.creature(Body())]
    other = Stage(store=MemoryStore())
    eel, ooze = other.load(fight.save(both if party else None)).values()
    assert (other.parts(eel), other.injuries(eel), other.parts(ooze)) == (["head", "tail"], [("tail", "plain")], [])
    assert pickle.loads(pickle.dumps(Body("tail"))) == Body("tail")


def test_a_bestiary_entry_lists_its_parts(tmp_path):
    (sheet := tmp_path / "slimes.csv").write_text('name,hp,parts\nslime,5,none\nsnake,5,"head, tail"\nrat,5,\n')
    bestiary = Bestiary.load(sheet)
    names = "rust ooze", "slime", "snake", "rat"
    bodies = [[one for one in bestiary[name].components() if isinstance(one, Body)] for name in names]
    assert bodies == [[Body()], [Body()], [Body("head", "tail")], []]
