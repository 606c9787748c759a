"""Formulas, items and actions where they meet each other, shared components and long waits."""

import pytest

from scathe import Abilities, Attributes, Combat, Effect, Health, MemoryStore, Weapon
from scathe.components.limits import MAX_NUMBER
from tests.systems.characters.cast import Plain, bestiary
from tests.systems.host import YEAR


@pytest.mark.parametrize("name", ["contents", "pieces", "timers"])
def test_an_attribute_may_have_the_name_of_a_components_field(dungeon, name):
    game = dungeon(attributes={name: 0}, aids={"sip": {"heals": 1, "cost": {name: 1}}})
    drinker = game.character(hp=5, of=9, knows=["sip"], **{name: 3})
    assert game.use(drinker, "sip").healed == 1
    assert game.get(drinker, Attributes) == Attributes({name: 2})


def test_a_gain_stops_at_the_largest_number(dungeon):
    game = dungeon(attributes={"rage": 0})
    berserker = game.character(rage=MAX_NUMBER - 1)
    game.apply(berserker, Effect(gain={"rage": 5}))
    assert game.attribute(berserker, "rage") == MAX_NUMBER


def test_one_blast_on_two_who_share_hit_points_raises_the_maximum_for_both(dungeon):
    game, pool = dungeon(statuses={"big": {"turns": 1, "max_hp": 10}}), Health(30)
    heads = [game.store.create(pool), game.store.create(pool)]
    game.blast(heads, Weapon(effects=[Effect(status="big")]))
    assert pool == Health(30, 50)
    game.advance(turns=2)
    assert pool == Health(30, 30)


def test_two_who_share_the_games_component_both_add_to_it():
    combat, sheet = Combat(bestiary("roguelike"), store=MemoryStore(), attributes=Plain), Plain()
    twins = [combat.store.create(Health(3), sheet) for _ in range(2)]
    combat.blast(twins, Weapon(effects=[Effect(gain={"mana": 1})]))
    assert sheet.mana == 2


def test_a_year_passes_for_one_who_regenerates_and_has_pack_tactics(dungeon):
    pack = {"advantage": 1, "only_if": "other.enemies_adjacent > 1"}
    game = dungeon(statuses={"packed": pack, "knitting": {"triggers": [{"when": "turn", "heal": "{level}"}]}})
    wolf = game.character(Abilities("packed", "knitting"), hp=3, of=30)
    game.advance(seconds=YEAR)
    assert (game.health(wolf), game.seconds) == ((30, 30), YEAR)


def test_an_item_from_a_deleted_wearer_is_worked_out_for_the_next(dungeon):
    game = dungeon(items={"girdle": {"slot": "waist", "max_hp": "{level}"}})
    ogre, thief, girdle = game.character(level=9), game.character(), game.bestiary.item("girdle")
    game.equip(ogre, girdle)
    game.store.delete(ogre)
    game.equip(thief, girdle)
    assert game.health(thief) == (30, 31)


@pytest.mark.parametrize("as_item", [False, True])
def test_a_broken_weapon_stays_broken_while_another_is_wielded(dungeon, as_item):
    brittle = {"glass knife": {"damage": "3 slashing", "durability": 1}}
    game = dungeon(weapons=brittle, slots={"hand": 2}, creatures={"imp": {"hp": 9, "weapon": "glass knife"}})
    imp = game.character() if as_item else game.spawn("imp")
    if as_item:
        game.equip(imp, "glass knife")
    game.wear_down(imp, 1, item=game.get(imp, Weapon))
    game.equip(imp, "cleaver")
    refused = game.use(imp, "glass knife", game.character())
    assert not refused
    assert game.actions(imp)["glass knife"].reason == refused.reason


def test_a_blasts_formula_knows_that_it_is_a_spell(dungeon):
    game = dungeon()
    blasts = [game.blast([game.character()], "{1 + spell * 5} fire", spell=spell) for spell in (False, True)]
    assert [hit.dealt for (hit,) in blasts] == [1, 6]


def test_an_area_that_covers_no_one_does_not_take_its_user_for_the_other(dungeon):
    game = dungeon(spells={"cull": {"damage": "3 fire", "area": "burst 1", "only_if": "other.hp < 5"}})
    act = game.use(game.character(knows=["cull"]), "cull")
    assert (act.reason, act.hits) == ("", [])


def test_a_name_in_a_formula_keeps_its_dash(dungeon):
    name = "ring \N{EN DASH} cursed"
    game = dungeon(items={name: {"slot": "ring"}})
    victim = game.character()
    game.equip(victim, name)
    game.apply(victim, Effect(damage=2, only_if=f"other.has('{name}') \N{MINUS SIGN} 1 == 0"))
    assert game.health(victim) == (28, 30)


@pytest.mark.parametrize(("level", "dealt", "durability"), [(1, 4, 5), (2, 8, 4.5)])
def test_only_if_decides_whether_a_critical_doubles_and_dents(dungeon, level, dealt, durability):
    game = dungeon("standard", types={"goo": {}})
    criticals = [Effect(doubles=True, only_if="level > 1"), Effect(wears_armour=True, only_if="level > 1")]
    ooze = game.character(Weapon("4 goo", criticals=criticals), level=level)
    knight = game.character(armour := game.rules.armour("fur", durability=5), hp=99)
    game.dice.load(attack=[20])
    hit = game.attack(ooze, knight)
    assert (hit.dealt + hit.absorbed, armour.pieces[0].durability) == (dealt, durability)
