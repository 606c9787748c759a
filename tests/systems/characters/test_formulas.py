"""Attributes, and formulas in damage, statuses, effects and conditions."""

from fractions import Fraction

import esper
import pytest

from scathe import (
    Abilities,
    Attributes,
    Bestiary,
    Combat,
    Effect,
    Health,
    LoadedDice,
    ScatheError,
    Traits,
    Weapon,
    bind,
)
from tests.systems.characters.dungeon import DUNGEON, Sheet


def test_an_attribute_is_read_afresh_from_the_games_component(scathe_world):
    combat = Combat(Bestiary.load(DUNGEON, rules="roguelike"), health=bind(Sheet), attributes=Sheet)
    you, orc = (
        esper.create_entity(sheet := Sheet(strength=3), Weapon("2+{strength} slashing")),
        esper.create_entity(Sheet()),
    )
    hit = combat.attack(you, orc)
    assert hit.dealt == 5 and "strength comes to 3" in hit.explain()
    assert combat.attack_odds(you, orc).hp_lost == {5: 1}
    sheet.strength = 4
    assert combat.attack_odds(you, orc).hp_lost == {6: 1}
    assert combat.attack(you, orc).dealt == 6


def test_attributes_come_before_the_games_component_and_that_before_the_default(scathe_world):
    combat = Combat(Bestiary.load(DUNGEON, rules="roguelike"), attributes=[Health, Sheet])
    you = esper.create_entity(Attributes(strength=5), Sheet(strength=3, mana=2))
    assert [combat.attribute(you, name) for name in ("strength", "mana", "max_mana")] == [5, 2, 0]
    with pytest.raises(ScatheError, match="strength"):
        combat.attribute(you, "strenght")


def test_a_formula_can_be_the_number_of_dice(dungeon):
    fight = dungeon()
    you, orc = fight.character(level=3), fight.character()
    odds = fight.odds(orc, "{level}d4 fire", source=you)
    assert odds.hp_lost == fight.odds(orc, "3d4 fire").hp_lost and odds.hp_lost[3] == Fraction(1, 64)


def test_a_status_keeps_what_it_read_from_its_giver(dungeon):
    fight = dungeon()
    snake, you = fight.character(level=4), fight.character()
    fight.afflict(you, "envenomed", source=snake)
    esper.delete_entity(snake, immediate=True)
    assert [(fight.advance(turns=1), fight.lost(you))[1] for _ in range(4)] == [4, 8, 12, 12]


def test_with_no_giver_a_status_reads_the_default(dungeon):
    fight = dungeon()
    fight.afflict(you := fight.character(level=9), "envenomed")
    fight.advance(turns=1)
    assert fight.lost(you) == 1


def test_a_tick_can_be_a_share_of_the_maximum(dungeon):
    fight = dungeon(statuses={"wasting": {"turns": 2, "tick": "{max_hp / 10} poison"}})
    fight.afflict(you := fight.character(hp=55), "wasting")
    fight.advance(turns=5)
    assert fight.lost(you) == 10


def test_a_tick_that_reads_hit_points_is_never_dealt_in_bulk(dungeon):
    fight = dungeon(statuses={"wasting": {"forever": True, "tick": "{hp > 30000} poison"}})
    fight.afflict(you := fight.character(hp=30_005), "wasting")
    fight.advance(turns=20_000)
    assert fight.hp(you) == 30_000


@pytest.mark.parametrize(("strength", "bonus"), [(9, -1), (15, 2)])
def test_a_derived_attribute(dungeon, strength, bonus):
    fight = dungeon(attributes={"bonus": "{(strength - 10) // 2}"})
    assert fight.attribute(fight.character(strength=strength), "bonus") == bonus


@pytest.mark.parametrize(("hp", "dealt"), [(20, 10), (19, 15)])
def test_only_if_decides_whether_an_abilitys_numbers_count(dungeon, hp, dealt):
    fight = dungeon()
    you = fight.character(Abilities("cornered"), Weapon("10"), hp=hp, of=40)
    assert fight.attack(you, fight.character()).dealt == dealt


def test_only_if_can_ask_what_kind_of_hit_it_is(dungeon):
    fight = dungeon(items={"gloves": {"slot": "hands", "damage": 2, "only_if": "not spell"}})
    fight.equip(you := fight.character(), "gloves")
    weapons = Weapon("5"), Weapon("5", kind="spell")
    assert [fight.attack(you, fight.character(), weapon=weapon).dealt for weapon in weapons] == [7, 5]


@pytest.mark.parametrize(("face", "types", "dealt"), [(19, ("slashing",), 4), (20, ("slashing", "fire"), 7)])
def test_a_formula_sees_a_critical_that_the_roll_has_just_made(dungeon, face, types, dealt):
    fight = dungeon("d20", items={"charm": {"slot": "neck", "damage": "3 fire", "only_if": "critical"}})
    fight.equip(you := fight.character(Weapon("4 slashing")), "charm")
    hit = fight.roll(attack=[face]).attack(you, fight.character())
    assert (hit.types, hit.dealt) == (types, dealt)


@pytest.mark.parametrize(("tick", "lost"), [("2 poison", 6), ("{stacks * stacks} poison", 9), ("{level} poison", 3)])
def test_a_formula_that_reads_stacks_is_not_multiplied_by_them_again(dungeon, tick, lost):
    fight = dungeon(statuses={"rot": {"stacks": 5, "tick": tick}})
    fight.afflict(you := fight.character(), "rot", stacks=3)
    fight.advance(turns=1)
    assert fight.lost(you) == lost


def test_has_finds_stacks_traits_abilities_and_items(dungeon):
    fight = dungeon(statuses={"rot": {"stacks": 5}})
    you, ghoul = fight.character(Abilities("cornered")), fight.character(Traits("undead"), hp=2000)
    fight.equip(you, "helmet")
    fight.afflict(ghoul, "rot", stacks=3)
    damage = "{other.has('rot') + 10 * other.has('undead') + 100 * has('cornered') + 1000 * has('helmet') + has('rot')}"
    assert fight.hit(ghoul, damage, source=you).dealt == 1113


def test_an_effect_reads_what_the_hit_took(dungeon):
    fight = dungeon()
    fang = Weapon("9", effects=[Effect(heal="{dealt / 2}", to="self", only_if="melee and other.hp < 25")])
    you, orc = fight.character(fang, hp=10, of=30), fight.character(hp=40)
    assert [(fight.attack(you, orc), fight.hp(you))[1] for _ in range(2)] == [10, 14]


def test_a_weapons_numbers_and_a_check_can_be_formulas(dungeon):
    fight = dungeon("d20")
    you = fight.character(Weapon("8 fire check {10 + level}", to_hit="{strength}"), level=3, strength=4)
    assert not fight.roll(attack=[5]).attack(you, fight.character()).landed
    assert [fight.roll(attack=[6], save=[face]).attack(you, fight.character()).dealt for face in (12, 13)] == [8, 4]


def test_a_blast_shares_its_dice_and_reads_each_target(dungeon):
    fight = dungeon()
    targets = [fight.character(hp=20), fight.character(hp=50)]
    assert [hit.dealt for hit in fight.roll(damage=[3]).blast(targets, "1d6+{other.max_hp / 10} fire")] == [5, 8]


def test_a_statuss_time_can_be_a_formula(dungeon):
    fight = dungeon(statuses={"hexed": {"turns": "{giver.level + 1}"}})
    fight.afflict(you := fight.character(), "hexed", source=fight.character(level=4))
    assert fight.statuses(you, unit="turns") == {"hexed": 5}


def test_spawn_rolls_hit_points_and_fills_the_games_component(scathe_world):
    bestiary = Bestiary.load(DUNGEON, rules="roguelike")
    combat = Combat(bestiary, health=bind(Sheet), attributes=Sheet, dice=LoadedDice(step=[8, 3], damage=[4]))
    orc = combat.spawn("orc", sheet := Sheet())
    assert sheet == Sheet(hp=13, max_hp=13, strength=2) and not esper.has_component(orc, Health)
    assert combat.attack(orc, esper.create_entity(Sheet())).dealt == 6
    assert combat.hit(orc, "5 slashing").dealt == 3
    assert Health(11) in bestiary["orc"].components()


def test_an_attribute_without_braces_is_refused_with_the_right_spelling():
    with pytest.raises(ScatheError, match=r"goes in braces: \{str\}"):
        Weapon("1d6+str slashing")


def test_a_check_with_half_of_its_sum_in_braces_is_refused():
    with pytest.raises(ScatheError, match="whole sum in braces"):
        Weapon("2d6 fire check dex 8+{level}")
    assert Weapon("2d6 fire check 8 + {level} cold").damage.types == ("fire", "cold")
