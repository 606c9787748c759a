"""Items in slots."""

import pytest

from scathe import Armour, Bestiary, Equipment, Rulebook, ScatheError, Weapon
from tests.systems.characters.dungeon import DUNGEON
from tests.systems.rules.stage import Stage


def test_armour_in_different_slots_adds_up(dungeon):
    fight = dungeon()
    you = fight.character()
    assert fight.equip(you, "chain") and fight.equip(you, "helmet")
    assert fight.hit(you, "10 slashing").dealt == 4
    fight.unequip(you, "head")
    assert fight.hit(you, "10 slashing").dealt == 6


@pytest.mark.parametrize(("combines", "dealt"), [("best", 12), ("add", 8), ("multiply", 9)])
def test_two_rings_of_resistance(scathe_world, combines, dealt):
    rules = Rulebook.load("roguelike").extend(resistance={"combines": combines})
    fight = Stage(Bestiary.load(DUNGEON, rules=rules))
    you, rings = fight.creature(), [fight.bestiary.item("ember ring") for _ in range(3)]
    removed = [fight.equip(you, ring).removed for ring in rings]
    assert removed[:2] == [[], []] and removed[2][0] is rings[0]
    assert list(map(id, fight.equipment(you)["ring"])) == list(map(id, rings[1:]))
    assert fight.hit(you, "16 fire").dealt == dealt


def test_the_same_item_cannot_be_equipped_twice(dungeon):
    fight = dungeon()
    you, other, ring = fight.character(), fight.character(), fight.bestiary.item("ember ring")
    assert [bool(fight.equip(who, ring)) for who in (you, you, other)] == [True, False, False]
    assert fight.unequip(you, ring) and fight.equip(other, ring)
    assert fight.unequip(you, ring).reason == "nothing called ember ring is equipped"


def test_taking_a_weapon_off_brings_back_the_entitys_own(dungeon):
    fight = dungeon()
    you = fight.character(fists := Weapon("1"), strength=2)
    fight.equip(you, fight.bestiary.item("cleaver", damage="10+{strength} slashing"))
    assert fight.attack(you, fight.character()).dealt == 12
    fight.unequip(you, "hand")
    assert fight.get(you, Weapon) is fists and fight.get(you, Equipment) is None
    assert fight.told(you)[::2] == ["You take up the cleaver.", "You put away the cleaver."]


def test_lost_armour_points_stay_with_the_item(dungeon):
    fight = dungeon("standard")
    you, other, helmet = fight.character(), fight.character(), fight.bestiary.item("helmet", armour=5)
    fight.equip(you, helmet)
    fight.hit(you, "3 slashing")
    fight.unequip(you, helmet)
    fight.equip(other, helmet)
    assert (fight.get(you, Armour), fight.armour(other)) == (None, 2)


def test_an_item_has_triggers_and_turns(dungeon):
    triggers = [{"when": "struck", "damage": "{level} piercing", "to": "other"}, {"when": "turn", "gain": {"mana": 2}}]
    fight = dungeon(items={"thorn ring": {"slot": "ring", "triggers": triggers}})
    you, orc = fight.character(level=3, max_mana=7), fight.character(Weapon("1"))
    assert fight.equip(you, "thorn ring") and fight.equip(you, "thorn ring")
    fight.attack(orc, you)
    assert fight.lost(orc) == 6
    assert [(fight.advance(turns=1), fight.attribute(you, "mana"))[1] for _ in range(3)] == [4, 7, 7]


def test_what_is_worn_is_equipment(dungeon):
    fight = dungeon()
    fight.wear(you := fight.character(), "chain")
    assert [item.name for item in fight.equipment(you)["body"]] == ["chain armour"]
    assert fight.take_off(you, "chain") and fight.equipment(you) == {}


def test_an_unknown_item_is_refused_with_the_nearest_name(dungeon):
    fight = dungeon()
    with pytest.raises(ScatheError, match="helmet"):
        fight.equip(fight.character(), "helmt")
