from collections import Counter
from fractions import Fraction

import esper
import icepool
import pytest

from scathe import (
    Armour,
    Burning,
    Chilled,
    Combat,
    Damage,
    Defence,
    Durability,
    Health,
    MemoryStore,
    Resistance,
    ScatheError,
    Traits,
    Weapon,
    Wound,
)
from scathe.systems.data.rulebook import BUILT_IN
from scathe.systems.odds.result import percent

BLADE = Damage("1d8+3", "slashing") + Damage("3d6", "fire")
d = icepool.d


def troll():
    return Health(40), Armour(4), Resistance(fire=-25)


def chances(die):
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items() if ways}


@pytest.mark.parametrize(
    ("damage", "die"),
    [
        ("20d6 fire", 20 @ d(6)),
        ("100d10 dark", 100 @ d(10)),
        ("2d6-1d4-2 dark", (2 @ d(6) - d(4) - 2).clip(0, None)),
        ("3d4! dark", 3 @ d(4).explode(depth=5)),
        ("2d6! + 1d1! dark", 2 @ d(6).explode(depth=5) + 6),
        ("1d8-4 dark + 2d4 magic", (d(8) - 4).clip(0, None) + 2 @ d(4)),
    ],
)
def test_the_dice_agree_with_icepool(combat, damage, die):
    odds = combat.odds(esper.create_entity(Health(10_000)), damage)
    assert odds.exact and odds.margin == 0
    assert odds.hp_lost == chances(die)
    assert odds.mean == die.mean()


def test_the_readme_agrees_with_icepool(combat):
    slash, fire = d(8) + 3, (3 @ d(6)) * 5 // 4
    one, later = slash - 4 + fire, slash + fire
    odds = combat.odds(esper.create_entity(*troll()), BLADE)
    assert odds.hp_lost == chances(one)
    assert odds.wound == one.probability(">", 20) / 2
    assert odds.ignite == sum(chance * (1 - Fraction(19, 20) ** (n // 10)) for n, chance in chances(fire).items())
    assert (odds.hit, odds.kill, odds.break_armour, odds.wound_above) == (1, 0, 1, 20)

    odds = combat.odds(esper.create_entity(*troll()), BLADE, hits=3)
    assert odds.exact
    assert odds.hp_lost == chances((one + 2 @ later).clip(None, 40))
    assert odds.kill_within == tuple((one + n @ later).probability(">=", 40) for n in range(3))


def test_an_attack_agrees_with_icepool(scathe_world):
    combat = Combat("plain")
    you = esper.create_entity(Health(9), Weapon("2d6 piercing", to_hit=3))
    odds = combat.attack_odds(you, esper.create_entity(Health(15), Defence(12, 2)), hits=2)
    one = (d(20) + 3 >= 14).if_else(2 @ d(6), 0)
    assert odds.hp_lost == chances((2 @ one).clip(None, 15))
    assert odds.hit == Fraction(3, 4)


def test_armour_corrodes_from_hit_to_hit(combat):
    odds = combat.odds(esper.create_entity(Health(14), Armour(2)), "3 corrosive", hits=4)
    assert odds.kill_within == (0, 0, 0, 1)  # 3, 3, and then doubled: 6, 6
    assert combat.odds(esper.create_entity(Health(14), Armour(2)), "3 corrosive", hits=3).hp_lost == {12: 1}


def test_chill_destruction_the_dying_and_objects(combat):
    assert combat.odds(esper.create_entity(Health(50)), "1d4+7 cold").chill == Fraction(1, 2)
    odds = combat.odds(esper.create_entity(Health(5), Traits("hero")), "1d2+19 dark")
    assert (odds.down, odds.kill, odds.destroy) == (1, Fraction(1, 4), Fraction(1, 4))
    odds = combat.odds(esper.create_entity(Durability(1), Traits("object")), "1d4+8 slashing")
    assert (odds.destroy, odds.kill, odds.wound_above) == (Fraction(3, 4), 0, None)


def test_the_dead_lose_nothing(combat):
    odds = combat.odds(esper.create_entity(Health(0, 5)), "10000d10000 fire", hits=100)
    assert (odds.exact, odds.hp_lost, odds.hit, odds.kill) == (True, {0: 1}, 0, 0)


@pytest.mark.parametrize("rules", BUILT_IN)
def test_real_attacks_come_out_as_the_odds_say(rules):
    combat, rounds = Combat(rules, seed=1, store=MemoryStore()), 1500
    store = combat.store
    you = store.create(Health(9), Weapon("1d6+6 blunt + 10 fire + 10 cold", to_hit=4))

    def foe():
        return store.create(Health(45), Defence(9, 3), combat.rules.armour("chain"), Resistance(cold=-10))

    odds, seen = combat.attack_odds(you, foe(), hits=2), Counter()
    for _ in range(rounds):
        target = foe()
        hits = [combat.attack(you, target) for _ in range(2)]
        up = store.get(target, Health).hp > 0
        seen[sum(hit.hp_lost for hit in hits)] += 1
        seen["kill"] += any(hit.killed for hit in hits)
        seen["destroy"] += any(hit.destroyed for hit in hits)
        seen["break_armour"] += not store.get(target, Armour).points
        for name, kind in ("wound", Wound), ("ignite", Burning), ("chill", Chilled):
            seen[name] += up and store.get(target, kind) is not None
    assert odds.exact
    for what, count in seen.items():
        chance = getattr(odds, what) if isinstance(what, str) else odds.hp_lost[what]
        assert abs(count - chance * rounds) <= 4.5 * (rounds * chance * (1 - chance)) ** 0.5 + bool(chance), what


def test_past_the_budget_it_samples_and_says_so(combat):
    target, blow = esper.create_entity(*troll()), BLADE + Damage("3d6", "cold")
    exact, sampled = (combat.odds(target, blow, hits=2, **budget) for budget in ({}, {"budget": 8000}))
    assert not sampled.exact and 0 < sampled.margin < 0.04
    assert f"{sampled.samples:,} samples" in str(sampled) and f"{sampled.margin:.1%}" in str(sampled)
    assert sum(sampled.hp_lost.values()) == 1
    for name in ("kill", "wound", "ignite", "destroy", "break_armour"):
        assert abs(getattr(sampled, name) - getattr(exact, name)) < 1.5 * sampled.margin
    assert sampled == combat.odds(target, blow, hits=2, budget=8000)


@pytest.mark.parametrize(
    ("dice", "die"),
    [("40d6", 40 @ d(6)), ("33d1", 33 @ d(1)), ("50d8", 50 @ d(8)), ("36d3!", 36 @ d(3).explode(depth=5))],
)
def test_a_large_pool_is_sampled_fairly(combat, dice, die):
    odds = combat.odds(esper.create_entity(Health(10**9)), f"{dice} dark + 1d10000 age", budget=12_000)
    assert not odds.exact and odds.samples > 1000
    for total in die.outcomes()[::5]:
        below = sum(chance for lost, chance in odds.hp_lost.items() if lost <= total)
        assert abs(below - die.probability("<=", total)) < 2 * odds.margin


@pytest.mark.parametrize(
    ("damage", "hits"),
    [
        ("10000d10000! fire", 100),
        ("100d100 dark", 100),
        ("1d10000+1000000 fire", 3),
        (" + ".join(["1d6 cold"] * 64), 2),
    ],
)
def test_the_largest_questions_stop_at_the_budget(combat, damage, hits):
    odds = combat.odds(esper.create_entity(Health(10**12)), damage, hits=hits, budget=2000)
    assert not odds.exact and 0 < odds.samples < 2000 and odds.hits == hits


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hits": 0}, "hits must be a whole number from 1 to 100"),
        ({"hits": 101}, "hits must be a whole number from 1 to 100"),
        ({"budget": 0}, "the budget must be"),
        ({"damage": "1d6 fier"}, "did you mean 'fire'"),
        ({"target": 99}, "there is no entity 99"),
    ],
)
def test_bad_questions_are_refused_and_the_next_works(combat, options, message):
    good = {"target": esper.create_entity(Health(5)), "damage": "2 fire"}
    with pytest.raises(ScatheError, match=message):
        combat.odds(**good | options)
    assert combat.hit(**good).hp_lost == 2


def test_the_text_gives_range_mean_and_chances(combat):
    text = str(combat.odds(esper.create_entity(*troll()), BLADE))
    assert text == "3 to 29 hit points lost, mean 16.3; kill 0%, wound 8.6%, ignite 4.4%, break armour 100%"


def test_only_the_impossible_and_the_certain_read_as_such():
    tiny = Fraction(1, 10**6)
    assert [percent(chance) for chance in (Fraction(0), tiny, 1 - tiny, Fraction(1))] == [
        "0%",
        "<0.1%",
        ">99.9%",
        "100%",
    ]


def test_exact_figures_format_like_floats(combat):
    odds = combat.odds(esper.create_entity(Health(3)), "1d4 dark")
    assert f"{odds.mean:.2f} {odds.kill:.0%} {odds.hp_lost[1]:5.1%} {odds.kill_within[0]}" == "2.25 50% 25.0% 1/2"
    assert repr(odds.mean) == "Fraction(9, 4)"
