"""What a player reads."""

from textwrap import dedent

import pytest

from scathe import (
    Armour,
    Burning,
    Damaged,
    Defence,
    Flammable,
    Reflective,
    Resistance,
    Skills,
    Traits,
    Weapon,
)


def test_a_hit_gives_each_die_modifier_and_rule_with_the_amount_before_and_after(fight):
    troll = fight.creature(Armour(4), Resistance(fire=-25), Defence(11, 2), hp=40)
    fight.roll(damage=[5, 3, 3, 4], ignite=[9])
    hit = fight.swing(Weapon("1d8 slashing + 3d6 fire", 2), Skills(might=3), face=12, at=troll)
    assert hit.explain() == dedent("""\
        to_hit      to hit 0 -> 12       d20
        to_hit      to hit 12 -> 14      +2 weapon
        to_hit                           14 against dodge 11 + guard 2: a hit
        roll        slashing 0 -> 5      1d8 rolls 5
        might       slashing 5 -> 8      +3 might
        roll        fire 0 -> 10         3d6 rolls 3 3 4
        resistance  fire 10 -> 12        25% vulnerable to fire
        armour      slashing 8 -> 4      armour absorbs 4
        armour                           fire passes armour
        armour      armour 4 -> 0        4 used up
        hit_points  hit points 40 -> 24  16 dealt
        wounding                         16 dealt, needs more than 20 to wound
        ignite                           d20 rolls 9, needs 1 or less to catch""")


def said(hit, rule):
    return [line.text for line in hit.lines if line.rule == rule]


@pytest.mark.parametrize(
    ("damage", "components", "rule", "text"),
    [
        ("9 fire", [], "ignite", "9 fire, needs 10 to ignite"),
        ("10 fire", [Flammable(0)], "ignite", "burning does not take hold, since it is not flammable"),
        ("9 cold", [], "chill", "9 cold, needs 10 to chill"),
        ("9 dark", [], "wounding", "9 dealt, needs more than 500 to wound"),
        ("8 intense fire", [Resistance(fire=50)], "intensity", "this is intense, and it resists only normal fire"),
        ("8 death", [Resistance(death=50)], "death", "resistance to death does not count for the living"),
        ("8 death", [Traits("undead")], "death", "no effect, since it is not living"),
        ("8 lightning", [], "conduction", "no other creature touches the target"),
        ("8 lightning", [Armour(1)], "metal", "the armour is not metal"),
        ("1 light", [Reflective(50)], "reflection", "50% of 1 light is less than 1, so none is reflected"),
        ("8 psionic", [], "psionic", "the source allows no instinct check"),
        ("8 acid", [Armour(3)], "acid", "acid passes armour of grade 5 or less, and this is 3"),
        ("8 corrosive", [Armour(3), Resistance(acid=100)], "corrosion", "the target is immune, so nothing corrodes"),
    ],
)
def test_a_hit_says_why_a_rule_did_not_fire(fight, damage, components, rule, text):
    assert said(fight.hit(fight.creature(*components), damage), rule) == [text]


def test_a_critical_or_a_called_shot_that_does_nothing_says_why(fight):
    hit = fight.swing(Weapon("2 slashing"), face=20, aim="head", at=fight.wearing("chain"))
    assert said(hit, "called_shot")[-1] == "no damage is dealt, so the part is not injured"
    assert said(hit, "critical")[-1] == "no damage is dealt, so no critical effect follows"


@pytest.mark.parametrize(
    ("weapon", "mode", "rule", "text"),
    [
        (
            Weapon(),
            None,
            "weapon_size",
            "by its size it deals 1 slashing; over 43 inches and in both hands, a weapon deals 2",
        ),
        (Weapon(), "Triple", "weapon_size", "the call triple deals 3 slashing"),
        (Weapon.spell(2, "fire"), None, "spell_level", "a spell of level 2 deals 2 fire"),
        (
            Weapon(modes={"cut": "5 cut", "stab": "3 piercing"}),
            "stab",
            "weapon_modes",
            "the mode stab deals 3 piercing",
        ),
    ],
)
def test_an_attack_names_the_rule_that_set_its_damage(fight, weapon, mode, rule, text):
    assert said(fight.swing(weapon, mode=mode), rule) == [text]


def test_chaining_falls_and_burning_wear_are_named(fight):
    chained = fight.roll(damage=[4, 4, 1]).hit(fight.creature(), "1d4! dark")
    assert said(chained, "chaining") == ["a top face is rolled again and added: 2 more rolled"]
    fall = fight.roll(damage=[1, 4]).fall(fight.creature(), feet=12)
    assert said(fall, "falling") == ["12 feet, at 1d4 for each full 5", "12 feet, needs more than 20 to break bones"]
    fight.thing(Burning(), durability=5)
    fight.advance()
    assert said(fight.events(Damaged)[-1], "burning_wear") == ["the fire takes 1 durability, reckoned as 10 fire"]


def story(fight, you, troll):
    return [event.text(you=you, name={troll: "the troll"}.get) for event in fight.drain()]


def test_events_speak_to_you_and_of_others_with_causes_before_effects(fight):
    you, troll = fight.wearing("chain", covers="greaves"), fight.creature(hp=12)
    fight.hit(you, "5 slashing + 1 cold + 2 dark + 1 cold", source=troll)
    fight.roll(ignite=[1], damage=[2]).hit(troll, "10 fire", source=you)
    fight.advance()
    assert story(fight, you, troll) == [
        "The troll hits you for 1 slashing, 2 cold and 2 dark (armour takes 4 and drops to 0).",
        "Your chain greaves break.",
        "You hit the troll for 10 fire.",
        "The troll catches fire.",
        "The troll burns for 2 fire.",
        "You kill the troll.",
    ]


@pytest.mark.parametrize(("years", "text"), [(1, "You grow older by 1 year."), (2, "You grow older by 2 years.")])
def test_ageing_is_told_in_years(fight, years, text):
    fight.hit(you := fight.creature(), f"{years} age")
    assert story(fight, you, None)[-1] == text
