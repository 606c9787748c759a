"""Attributes, equipment and actions in a save, and loading one under today's rules."""

import datetime

import pytest

from scathe import (
    Actions,
    Armour,
    Attributes,
    Combat,
    Cooldowns,
    Equipment,
    Grown,
    Health,
    HighestDice,
    Item,
    MemoryStore,
    ScatheError,
    Use,
    Weapon,
)
from tests.systems.data.test_characters import dungeon

MAGE = """
creatures.mage = { hp = 30, spells = ["firebolt"], aids = ["tonic"], attributes = { mana = 9, level = 4 } }
creatures.dummy = { hp = 90, dodge = 0 }
aids.tonic = { uses = 2, xp = 1979-05-27 }
items.helmet.xp = { found = 1979-05-27, worth = inf }
"""


def game(toml=MAGE, patch=None):
    return Combat(dungeon(toml).extend(patch or {}), store=MemoryStore(), dice=HighestDice())


def test_a_character_comes_back_whole():
    combat, again = game(), game()
    mage, dummy = combat.spawn("mage"), combat.spawn("dummy")
    for name in ("giant's belt", "helmet", "cleaver", "ember ring"):
        combat.equip(mage, name)
    assert combat.use(mage, "firebolt", dummy) and combat.use(mage, "tonic")
    combat.apply(dummy, *combat.bestiary.action("tonic", effects=[{"status": "envenomed"}]).weapon.effects, source=mage)
    again.load(data := combat.save())
    for kind in (Actions, Armour, Attributes, Cooldowns, Equipment, Grown, Health, Weapon):
        assert again.store.get(mage, kind) == combat.store.get(mage, kind) is not None
    assert again.save() == data
    assert again.equipment(mage)["head"][0].own["xp"]["found"] == datetime.date(1979, 5, 27)
    assert (again.actions(mage)["firebolt"].ready, again.actions(mage)["tonic"].uses_left) == (False, 1)
    before = again.store.get(dummy, Health).hp
    again.advance(turns=1)
    assert again.store.get(dummy, Health).hp == before - 4
    again.unequip(mage, "waist")
    assert again.store.get(mage, Health).max_hp == 30


def test_an_equipped_item_in_an_inventory_is_one_object_again():
    combat, again = game(), game()
    mage = combat.spawn("mage")
    rings = [combat.store.create(combat.bestiary.item(name)) for name in ("ember ring", "ember ring", "helmet")]
    for thing in rings[1:]:
        combat.equip(mage, combat.store.get(thing, Item))
    ids = again.load(combat.save())
    spare, ring, helmet = (again.store.get(ids[thing], Item) for thing in rings)
    worn = again.store.get(ids[mage], Equipment).items
    assert worn[0] is ring and worn[1] is helmet and not spare.is_equipped
    assert helmet.pieces[0] is again.store.get(ids[mage], Armour).pieces[0]
    assert again.unequip(ids[mage], ring) and not ring.is_equipped


@pytest.mark.parametrize("left_out_of", ["the save", "the load"])
def test_an_item_comes_off_if_its_wearer_is_left_out(left_out_of):
    combat, again = game(), game()
    mage, thing = combat.spawn("mage"), combat.store.create(helmet := combat.bestiary.item("helmet"))
    combat.equip(mage, helmet)
    ids = (
        again.load(combat.save([thing])) if left_out_of == "the save" else again.load(combat.save(), into={mage: None})
    )
    assert again.store.get(ids[thing], Item) == again.bestiary.item("helmet") and helmet.is_equipped


def test_a_waiting_use_follows_its_targets():
    combat, again = game(), game()
    mage, dummy, gone = combat.spawn("mage"), combat.spawn("dummy"), combat.spawn("dummy")
    scroll = combat.bestiary.action("firebolt", area="burst 1", xp=datetime.time(7))
    combat.store.add(mage, Use(scroll, dummy, gone))
    again.spawn("dummy")
    ids = again.load(combat.save([mage, dummy]))
    assert again.store.get(ids[mage], Use) == Use(scroll, ids[dummy], -1)
    assert combat.store.get(mage, Use).targets == [dummy, gone]
    again.process()
    assert again.store.get(ids[dummy], Health).hp == 74


@pytest.mark.parametrize("kind", [Item, Attributes])
def test_what_could_not_be_loaded_is_not_saved(kind):
    combat = game()
    item, attributes = combat.bestiary.item("helmet"), Attributes()
    item.own["sprite"], attributes.level = object(), "high"
    combat.store.create(item if kind is Item else attributes)
    with pytest.raises(ScatheError, match="entity 1 cannot be saved"):
        combat.save()


PATCH = {"statuses": {"envenomed": {"tick": "7 poison"}}, "spells": {"firebolt": {"damage": "5 fire"}}}


@pytest.mark.parametrize(("keep_rules", "tick", "spell"), [(False, 1, "{level}d4 fire"), (True, 7, "5 fire")])
def test_keep_rules_brings_a_patch_to_an_old_save(keep_rules, tick, spell):
    combat, patched = game(), game(patch=PATCH)
    mage, dummy = combat.spawn("mage"), combat.spawn("dummy")
    combat.equip(dummy, "ember ring")
    combat.afflict(dummy, "envenomed")
    patched.load(combat.save(), keep_rules=keep_rules)
    patched.advance(turns=1)
    assert patched.store.get(dummy, Health).hp == 90 - tick
    assert [patched.actions(one)["firebolt"].entry.weapon.damage.text for one in (mage, dummy)] == [spell, spell]


def test_keep_rules_leaves_the_games_own_variant_of_a_spell():
    combat, patched = game(), game(patch=PATCH)
    mage = combat.spawn("mage")
    combat.learn(mage, stronger := combat.bestiary.action("firebolt", damage="99 fire"))
    patched.load(combat.save(), keep_rules=True)
    assert patched.store.get(mage, Actions).known["firebolt"] == stronger


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('statuses.lucky.dodge = 1\ncreatures.orc.abilities = ["lucky"]', "unknown status 'lucky'"),
        ("attributes.luck = 0\ncreatures.orc.attributes.luck = 1", "unknown attribute 'luck'"),
        ('attributes.luck = 0\nitems.helmet.dodge = "{luck}"', "unknown attribute 'luck'"),
        ('types.goo = {}\nweapons.cleaver.damage = "1 goo"', "unknown damage type 'goo'"),
    ],
)
def test_keep_rules_refuses_a_name_that_the_rules_lack(toml, message):
    combat, today = game(toml), game()
    combat.spawn("orc")
    mage = today.spawn("mage")
    before = today.save()
    with pytest.raises(ScatheError, match=message):
        today.load(combat.save(), into={1: mage}, keep_rules=True)
    assert today.save() == before
