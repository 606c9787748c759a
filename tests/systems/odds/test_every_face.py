"""Odds equal a brute force over every face. The rulebooks keep their rules, but roll smaller dice."""

import os
import random
from functools import cache

import pytest

from scathe import (
    Abilities,
    Age,
    Armour,
    Burning,
    Chilled,
    Combat,
    Defence,
    Durability,
    Effect,
    Flammable,
    Health,
    Injury,
    MemoryStore,
    Reflective,
    Resistance,
    Rulebook,
    Skills,
    Traits,
    Ward,
    Weapon,
    Wound,
)
from scathe.systems.data.rulebook import BUILT_IN
from tests.systems.odds.brute import answers, brute, in_every_way

# Set higher for a long search.
CASES = int(os.environ.get("SCATHE_ODDS_CASES", 6))


@cache
def small_dice(name):
    return Rulebook.load(name).extend(
        to_hit={"die": 4, "always_hits": 4},
        critical={"face": 4},
        called_shot={"to_hit": -1},
        save={"die": 3, "target": 3},
        ignite={"die": 3, "per": 3},
        chill={"per": 2, "most": 3},
        chaining={"most": 1},
        metal={"dice": "1d2"},
        psionic={"loss": "1d2", "sanity": 2},
        wounding={"floor": 2, "percent": 10, "levels": 1},
        destruction={"floor": 3, "percent": 10},
    )


def table(rules):
    return Combat(rules, seed=0, store=MemoryStore())


def same_for_hits(combat, target, damage, hits, **options):
    expected = brute(combat, target, lambda twin: twin.hit(target, damage, **options), hits)
    odds = in_every_way(combat, target, lambda twin: twin.odds(target, damage, hits=hits, **options))
    assert answers(odds) == expected
    return expected


def same_for_attacks(combat, attacker, target, hits, **options):
    expected = brute(combat, target, lambda twin: twin.attack(attacker, target, **options), hits)
    odds = in_every_way(combat, target, lambda twin: twin.attack_odds(attacker, target, hits=hits, **options))
    assert answers(odds) == expected
    return expected


def some_target(combat, draw):
    worn = draw.choice([(), (), ("leather",), ("chain",), ("plate", "chain")])
    armour = Armour(pieces=[combat.rules.piece(kind, durability=draw.choice([None, 1])) for kind in worn])
    body = draw.choice([[Health(draw.randint(2, 9))]] * 5 + [[Durability(1), Traits("object")], [Traits("object")]])
    extras = [
        armour,
        Resistance(**{draw.choice(["fire", "cold", "slashing", "blunt"]): draw.choice([-50, 50])}),
        Flammable(2),
        Reflective(50),
        Ward(1),
        Age(0, 3),
    ]
    if len(body) == 1 and isinstance(body[0], Health):
        extras += [Traits(draw.choice(["hero", "undead", "negative"])), Chilled(1), Burning(), Wound([Injury("torso")])]
    defence = Defence(draw.randint(1, 3), draw.randint(0, 1), draw.randint(0, 1), draw.randint(0, 1), 2)
    return combat.store.create(*body, defence, *(extra for extra in extras if draw.random() < 0.4))


def some_damage(combat, draw):
    types = [
        *combat.rules.types,
        *["fire", "cold", "corrosive", "blunt", "slashing"] * 3,
        "blunt/fire",
        "psionic check",
    ]
    first = f"{draw.choice(['1d3', '1d2+2', '2d2', '1d2!', '3-1d2'])} {draw.choice(types)}"
    return draw.choice([first, f"{first} + 2 {draw.choice(types)}"])


@pytest.mark.parametrize("case", range(CASES))
@pytest.mark.parametrize("rules", BUILT_IN)
def test_bare_hits(rules, case):
    combat, draw = table(small_dice(rules)), random.Random(f"{rules} {case}")
    target, source = some_target(combat, draw), combat.store.create(Health(3))
    options = {"critical": draw.random() < 0.2, "spell": draw.random() < 0.3, "source": draw.choice([None, source])}
    same_for_hits(combat, target, some_damage(combat, draw), 1 + case % (2 if options["critical"] else 3), **options)


@pytest.mark.parametrize("case", range(CASES))
@pytest.mark.parametrize("rules", BUILT_IN)
def test_attacks(rules, case):
    combat, draw = table(small_dice(rules)), random.Random(f"attack {rules} {case}")
    criticals = draw.choice([(), (), (Effect(status="paralysed", save=True),)])
    kind, knockdown = draw.choice(["melee", "melee", "spell"]), draw.choice([0, 0, 2])
    weapon = Weapon(some_damage(combat, draw), draw.randint(0, 1), kind=kind, knockdown=knockdown, criticals=criticals)
    target, attacker = some_target(combat, draw), combat.store.create(Health(4), weapon, Skills(might=case % 2))
    options = draw.choice([{}, {}, {}, {"aim": "left arm"}, {"prefer": "head"}])
    same_for_attacks(combat, attacker, target, 2 if case % 3 == 2 else 1, **options)


@pytest.mark.parametrize("rules", BUILT_IN)
def test_the_rulebooks_own_dice(rules):
    combat = table(rules)
    target = combat.store.create(Health(14), Defence(9, 3), combat.rules.armour("leather"))
    attacker = combat.store.create(Health(9), Weapon("1d2+3 slashing + 4 cold", to_hit=2))
    assert (same_for_attacks(combat, attacker, target, 1)["hit"] == 1) == (rules in ("roguelike", "action"))
    same_for_hits(combat, target, "1d2 corrosive + 2 blunt", 2)


def test_a_wound_on_any_limb_is_not_taken_for_one_on_the_limb_aimed_at():
    combat = table(small_dice("standard"))
    target = combat.store.create(Health(8), Defence(2))
    attacker = combat.store.create(Health(9), Weapon("3 piercing"))
    same_for_attacks(combat, attacker, target, 2, aim="left arm")


def test_an_attacker_hurt_in_the_arm_by_reflection_hits_less_often():
    combat = table(small_dice("standard"))
    target = combat.store.create(Health(9), Defence(3, save=9), Reflective(60))
    attacker = combat.store.create(Health(9), Weapon("5 light"))
    same_for_attacks(combat, attacker, target, 2)


def test_injuries_overflow_into_the_torso():
    combat = table(small_dice("standard"))
    target = combat.store.create(Health(12), Defence(3))
    same_for_attacks(combat, combat.store.create(Health(9), Weapon("3 piercing")), target, 3)


@pytest.mark.parametrize(
    "ability",
    [
        {"charges": 1, "triggers": [{"when": "would_fall", "heal": "1d2"}]},
        {"charges": 1, "absorbs": 2, "triggers": [{"when": "hurt", "below": 50, "heal": 1}]},
        {"reduction": "{hp // 3}"},
        {"dodge": 1, "only_if": "hp < 5"},
        {"triggers": [{"when": "hurt", "to": "other", "damage": "{dealt // 2} dark"}]},
    ],
)
def test_last_stands_shields_and_formulas_that_read_hit_points(ability):
    combat = table(small_dice("standard").extend(statuses={"odd": ability}))
    target = combat.store.create(Health(6, 8), Defence(2, save=9), Abilities("odd"))
    attacker = combat.store.create(Health(2), Weapon("1d2 + {other.hp // 2} dark"))
    same_for_attacks(combat, attacker, target, 3)


def test_lightning_is_shared_out_until_the_neighbour_dies():
    combat = Combat(small_dice("standard"), store=MemoryStore(), touching=lambda entity: [3 - entity])
    target, _ = combat.store.create(Health(7), combat.rules.armour("chain")), combat.store.create(Health(2))
    assert 0 < same_for_hits(combat, target, "1d3 lightning", 3)["kill"] < 1
