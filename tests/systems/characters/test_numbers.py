"""The numbers that make a character: max_hp, immune, healing_percent, and those for criticals and saves."""

import esper
import pytest

from scathe import Abilities, Bestiary, Combat, Repairer, Weapon, bind
from tests.systems.characters.dungeon import DUNGEON, Sheet


def test_max_hp_does_not_heal_and_brings_hit_points_down_when_it_ends(dungeon):
    fight = dungeon()
    fight.equip(you := fight.character(), "giant's belt")
    assert (fight.health(you), fight.attribute(you, "strength")) == ((30, 40), 3)
    assert fight.heal(you, 7).healed == 7
    fight.unequip(you, "waist")
    assert (fight.health(you), fight.attribute(you, "strength")) == ((30, 30), 0)


def test_max_hp_goes_into_the_games_field_and_survives_a_level_up(scathe_world):
    combat = Combat(Bestiary.load(DUNGEON, rules="roguelike"), health=bind(Sheet))
    combat.equip(you := esper.create_entity(sheet := Sheet()), "giant's belt")
    assert sheet.max_hp == 40
    sheet.max_hp += 5
    combat.unequip(you, "giant's belt")
    assert sheet.max_hp == 35


def test_max_hp_never_kills(dungeon):
    fight = dungeon(statuses={"withered": {"turns": 1, "max_hp": -50}})
    fight.afflict(you := fight.character(), "withered")
    assert fight.health(you) == (1, 1)
    fight.advance(turns=1)
    assert fight.health(you) == (1, 30)


def test_max_hp_is_worked_out_when_it_starts(dungeon):
    fight = dungeon()
    fight.add_modifier(you := fight.character(), "feast", max_hp="{max_hp / 2}")
    fight.equip(you, "giant's belt")
    assert fight.health(you) == (30, 55)
    fight.remove_modifier(you, "feast")
    assert fight.health(you) == (30, 40)


def test_an_ability_that_the_game_adds_or_removes_changes_the_maximum(dungeon):
    fight = dungeon(statuses={"tough": {"max_hp": 5}})
    fight.heal(you := fight.character(Abilities("tough")), 9)
    assert fight.health(you) == (35, 35)
    esper.remove_component(you, Abilities)
    fight.hit(you, 1)
    assert fight.health(you) == (29, 30)


def test_immune_stops_a_status_from_starting(dungeon):
    fight = dungeon(items={"amulet": {"slot": "neck", "immune": ["envenomed"]}})
    fight.equip(you := fight.character(), "amulet")
    assert not fight.afflict(you, "envenomed")
    fight.unequip(you, "amulet")
    assert fight.afflict(you, "envenomed")


@pytest.mark.parametrize(("percents", "healed"), [((50,), 15), ((50, -75), 7), ((-200,), 0)])
def test_healing_percents_add_up(dungeon, percents, healed):
    fight = dungeon()
    you = fight.character(hp=1, of=30)
    for place, percent in enumerate(percents):
        fight.add_modifier(you, f"charm {place}", healing_percent=percent)
    assert fight.heal(you, 10).healed == healed


@pytest.mark.parametrize(
    ("chance", "against", "faces", "critical"),
    [
        (10, 15, [12, 25], True),
        (10, 15, [12, 26], False),
        (10, 0, [20], True),
        (0, -40, [20, 40], False),
        (5, -5, [12], False),
    ],
)
def test_points_on_the_chance_of_a_critical(dungeon, chance, against, faces, critical):
    fight = dungeon("d20")
    fight.add_modifier(you := fight.character(Weapon("3")), "keen", critical_chance=chance)
    fight.add_modifier(orc := fight.character(), "marked", critical_against=against)
    assert fight.roll(attack=faces).attack(you, orc).critical is critical


@pytest.mark.parametrize(("sign", "dealt"), [(1, 4), (-1, 8)])
def test_save_advantage_rolls_twice(dungeon, sign, dealt):
    fight = dungeon("d20")
    fight.add_modifier(you := fight.character(), "luck", save_advantage=sign)
    assert fight.roll(save=[3, 17]).hit(you, "8 fire check 12").dealt == dealt


def test_a_bonus_to_an_attribute_reads_attributes_without_their_bonuses(dungeon):
    fight = dungeon()
    fight.equip(you := fight.character(strength=4), "giant's belt")
    fight.add_modifier(you, "rage", attributes={"strength": "{strength}"})
    assert fight.attribute(you, "strength") == 11


def test_a_suits_max_hp_goes_when_it_breaks_and_returns_when_it_is_mended(dungeon):
    fight = dungeon("standard")
    you = fight.character(Repairer("chain"), hp=1000)
    fight.wear(you, fight.rules.piece("chain", points=4, max_hp=10))
    fight.hit(you, "4 slashing")
    assert fight.health(you) == (1000, 1000)
    fight.repair(you)
    fight.advance(turns=100)
    assert fight.health(you) == (1000, 1010)
