"""Other games' arithmetic, and damage as people write it."""

from fractions import Fraction

import pytest
from icepool import Die, d

from scathe import (
    Abilities,
    Armour,
    Combat,
    Damage,
    Damaged,
    Defence,
    Effect,
    Health,
    MemoryStore,
    Resistance,
    ScatheError,
    Traits,
    Weapon,
)
from tests.systems.host import STATS, Stats


def test_to_hit_as_a_percentage(under):
    fight = under("plain", to_hit={"works_as": "percent"})
    attacker = fight.creature(Weapon(1, to_hit=5))
    chances = [fight.attack_odds(attacker, fight.creature(Defence(dodge))).hit for dodge in (30, 0, 500)]
    assert chances == [Fraction(3, 4), 1, Fraction(1, 20)]
    assert [fight.roll(attack=[n]).attack(attacker, fight.creature(Defence(30))).landed for n in (75, 76)] == [1, 0]


def test_with_no_roll_to_hit_a_critical_is_a_roll_of_its_own(under):
    fight = under("action", rules={"critical": True}, critical={"multiplies": "all", "percent": 10})
    odds = fight.attack_odds(fight.creature(Weapon("3 magic")), fight.creature(Defence(99)))
    assert odds.hp_lost == {3: Fraction(9, 10), 6: Fraction(1, 10)}


def test_d20_doubles_the_dice_of_a_critical_and_does_nothing_else(under):
    fight = under("d20")
    odds = fight.odds(fight.creature(), "1d8+3 slashing", critical=True)
    assert (min(odds.hp_lost), max(odds.hp_lost), odds.wound, odds.statuses) == (5, 19, 0, {})
    assert fight.roll(damage=[2, 7]).swing(Weapon("1d8+3 thunder", critical_face=19), face=19).dealt == 12
    assert fight.seconds_per_turn == 6 and {"necrotic", "radiant"} < set(fight.rules.types)


def test_roguelike_always_lands_and_subtracts(under):
    fight = under("roguelike")
    assert fight.dealt("5 physical", Defence(reduction=2)) == 3
    assert fight.swing(Weapon(5), face=None, at=(target := fight.creature(Defence(99), Armour(1)))).dealt == 4
    assert fight.armour(target) == 1


@pytest.mark.parametrize(("points", "dealt"), [(40, 4.2), (90, 1.75)])
def test_armour_as_a_percentage_is_capped_and_not_used_up(under, points, dealt):
    fight = under("action")
    hit = fight.hit(fight.creature(Armour(points)), "7 slashing")
    assert (hit.dealt, fight.armour(hit.target)) == (dealt, points)


def test_least_damage_holds_unless_the_target_is_immune_or_nothing_was_rolled(under):
    fight = under("roguelike", least_damage=1)
    assert fight.dealt("2 slashing", Defence(reduction=9)) == 1
    assert fight.dealt("2 fire + 1 cold", Resistance(fire=100, cold=90)) == 1
    assert fight.dealt("2 fire", Resistance(fire=100)) == fight.dealt("0 fire") == 0


def test_decimals_are_exact(under):
    fight = under("action")
    assert fight.hp(fight.hit(fight.creature(hp=6), "1.3 piercing").target) == 4.7
    assert fight.dealt("1 bleed", Resistance(bleed=1)) == 0.99
    assert fight.dealt("0.05 fire", Resistance(fire=50)) == 0.025
    target = fight.creature(hp=1)
    assert [fight.hit(target, 0.1).killed for _ in range(10)] == [False] * 9 + [True]
    assert fight.events(Damaged)[0].text() == "#1 takes 1.3 piercing."


@pytest.mark.parametrize("rate", [30, 60, 144, 1000])
def test_a_beam_deals_the_same_at_any_frame_rate(under, rate):
    fight = under("action")
    target = fight.creature(Resistance(fire=50), hp=10)
    for _ in range(rate):
        fight.hit(target, Damage(2 / rate, "fire"))
    assert fight.hp(target) == pytest.approx(9, abs=0.005)


@pytest.mark.parametrize(
    ("amount", "dealt", "told"),
    [
        (2 / 60, 0.033333, "0.03"),
        (1.3 * 1.25, 1.625, "1.62"),
        (f"{1 / 3}", 0.333333, "0.33"),
        (0.0012, 0.0012, "0.001"),
    ],
)
def test_action_keeps_six_decimals_and_prints_two(under, amount, dealt, told):
    fight = under("action")
    assert fight.dealt(amount) == dealt
    assert fight.drain()[0].text() == f"#1 takes {told}."


def test_a_games_float_is_rounded_to_the_rulebooks_decimals(under):
    fight = under("plain", decimals=1)
    target = fight.creature(Armour(1 / 3), Defence(reduction=1 / 7), hp=5, of=9)
    assert fight.heal(target, 2 / 3).healed == 0.7
    fight.add_modifier(target, "shield", absorbs=1 / 9)
    assert (fight.hit(target, 4 / 3).dealt, fight.armour(target)) == (0.9, 0)


@pytest.mark.parametrize("most", [100 * 1.15, 100 * 1.1, 100 / 3])
def test_a_full_heal_gives_exactly_the_games_maximum(most):
    combat = Combat("action", store=MemoryStore(), health=STATS)
    combat.heal(combat.store.create(stats := Stats(7, most)), 1000)
    assert stats.hp == most


@pytest.mark.parametrize("element", ["fire", "cold", "lightning", "air", "earth", "water", "force", "acid"])
def test_a_roguelikes_defence_stops_weapons_and_not_elements(under, element):
    fight, tough = under("roguelike"), Defence(reduction=2)
    assert [fight.dealt(f"12 {kind}", tough) for kind in (element, "slashing")] == [12, 10]
    assert fight.hit(fight.creature(Traits("object")), f"12 {element}").dealt == 12


def test_a_critical_doubles_an_effects_dice_and_not_those_with_a_save(under):
    fight, target = under("d20"), lambda: fight.creature(hp=99)
    smite = Weapon(
        "1d4 slashing + 1d8 poison check", effects=[Effect(damage="2d6 fire"), Effect(damage="1d10", save=30)]
    )
    fight.roll(damage=[1, 2, 8, 3, 4, 5, 6, 10], save=[1, 1]).swing(smite, face=20, at=target())
    assert [list(event.amounts) for event in fight.events(Damaged)] == [[3, 8], [18], [10]]


def test_a_critical_doubles_the_dice_of_the_attackers_trigger_alone(under):
    sneak = {"triggers": [{"when": "hits", "to": "other", "damage": "1d6"}, {"when": "hits", "damage": "1d4"}]}
    spiny = {"triggers": [{"when": "struck", "to": "other", "damage": "1d8"}]}
    fight = under("d20", statuses={"sneak": sneak, "spiny": spiny})
    weapon, target = Weapon("5", criticals=[Effect(damage="1d10")]), fight.creature(Abilities("spiny"))
    fight.roll(damage=[10, 2, 6, 4, 7]).swing(weapon, Abilities("sneak"), face=20, at=target)
    assert [event.dealt for event in fight.events(Damaged)] == [5, 10, 8, 4, 7]


def test_decimals_in_odds_healing_and_saves():
    combat = Combat("action", store=MemoryStore())
    target = combat.store.create(Health(0.7, 2))
    assert combat.odds(target, "1d2-0.9", hits=2).hp_lost == {0.2: Fraction(1, 4), 0.7: Fraction(3, 4)}
    assert combat.heal(target, 0.1).healed == 0.1
    (twin := Combat(store=MemoryStore())).load(combat.save())
    assert twin.store.get(target, Health) == Health(0.8, 2)
    assert type(combat.store.get(target, Health).hp) is float


@pytest.mark.parametrize("use", [lambda fight, one: fight.hit(one, 1.3), lambda fight, one: fight.heal(one, 0.5)])
def test_too_many_decimals_are_refused_by_naming_the_setting(fight, use):
    with pytest.raises(ScatheError, match="`decimals`"):
        use(fight, target := fight.creature(hp=5, of=9))
    assert fight.hp(target) == 5


def test_untyped_damage_is_physical_whose_resistance_covers_the_three_weapons_types(fight):
    assert Damage(5) == Damage.parse("5") == Damage(5, "physical")
    tough = Resistance(physical=50, piercing=0)
    assert [fight.dealt(f"8 {name}", tough) for name in ("", "blunt", "slashing", "piercing", "fire")] == [
        4,
        4,
        4,
        8,
        8,
    ]


@pytest.mark.parametrize(
    ("written", "die"),
    [
        *((text, Die(range(3, 8))) for text in ("3-7", "3\N{EN DASH}7", "3 to 7")),
        *((text, Die([4])) for text in ("7-3", "7\N{EN DASH}3")),
        ("1d8\N{MINUS SIGN}3", (d(8) - 3).clip(0, None)),
        ("d%", d(100)),
        ("4d6kh3", d(6).highest(4, 3)),
        ("2d20kl1", d(20).lowest(2, 1)),
        ("9d10kh4+2d4kl1", d(10).highest(9, 4) + d(4).lowest(2, 1)),
        ("(1d6+2)*2", (d(6) + 2) * 2),
        ("7 (2d6) fire damage plus 3 (1d6) cold damage", 3 @ d(6)),
    ],
)
def test_written_dice_match_icepool(written, die):
    combat = Combat("plain", seed=1, store=MemoryStore())
    odds = combat.odds(target := combat.store.create(Health(10**6)), written)
    assert odds.exact and odds.hp_lost == {amount: die.probability(amount) for amount in die}
    assert {combat.hit(target, written).dealt for _ in range(50)} <= set(die)


def test_a_stat_blocks_words(fight):
    assert str(Damage.parse("7 (2d6) fire damage plus 3 (1d6) cold damage")) == "2d6 fire + 1d6 cold"
    assert str(Damage.parse("7 (2d6) Fire damage.")) == "2d6 fire"
    assert str(Damage.parse("1 fire check Dex DC 15 + 1 cold check DC12")) == "1 fire check dex 15 + 1 cold check 12"
    hit = fight.hit(fight.creature(), "1 bludgeoning + 1 ice + 1 shock + 1 psychic")
    assert hit.types == ("blunt", "cold", "lightning", "psionic")


def test_dice_outside_a_hit_come_from_the_seed():
    rolls = [[combat.roll("2d6+1") for _ in range(99)] for combat in (Combat(seed=4), Combat(seed=4))]
    assert rolls[0] == rolls[1] and set(rolls[0]) <= set(range(3, 14)) and len(set(rolls[0])) > 6
