"""A game's own data: its fields, attributes, items and actions, and what is refused."""

import datetime
import json
import math
import pickle
import tomllib
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import pytest
from msgspec.structs import replace

from scathe import (
    Actions,
    Armour,
    Attributes,
    Bestiary,
    Combat,
    Equipment,
    FileError,
    Health,
    LoadedDice,
    MemoryStore,
    Rulebook,
    ScatheError,
    Weapon,
    bind,
)
from scathe.components.formula import formula
from scathe.game.encounter import load_scene
from scathe.game.lab.sheets import creatures_csv
from scathe.systems.data.unborn import mean
from tests.systems.characters import dungeon as small_game

DUNGEON = small_game.DUNGEON | {"weapons": {"cleaver": small_game.DUNGEON["weapons"]["cleaver"] | {"glyph": "/"}}}


def dungeon(toml=""):
    return Bestiary.load(DUNGEON, tomllib.loads(toml), rules="roguelike")


def problems(toml):
    with pytest.raises(FileError) as caught:
        dungeon(toml)
    return [problem.removeprefix("bestiary: ") for problem in caught.value.problems]


def held(creature, rolled=None):
    return {type(component): component for component in creature.components(rolled)}


def combat_of(bestiary, **faces):
    return Combat(bestiary, store=MemoryStore(), dice=LoadedDice(**faces))


# The game's own fields


def test_own_fields_are_kept_and_inherited():
    bestiary = dungeon('creatures.chief = { like = "orc", XP = 100 }')
    assert bestiary["orc"].own == {"glyph": "o", "xp": 35}
    assert bestiary["chief"].own == {"glyph": "o", "xp": 100}
    assert bestiary.changed("orc", {"xp": 1}).own == {"glyph": "o", "xp": 1}
    assert (bestiary.item("helmet").own, bestiary.item("cleaver").own) == ({"glyph": "["}, {"glyph": "/"})
    assert bestiary.action("cleaver").own == {"glyph": "/"} and bestiary["troll"].own == {}
    assert bestiary.yours == ["orc", "chief"]


def test_own_may_be_declared_in_python_and_keeps_its_spelling():
    bestiary = Bestiary.load(
        {"creatures": {"imp": {"hp": 3, "spawn_weight": 2, "maxdepth": 4}}}, own=["spawn_weight", "maxDepth"]
    )
    assert bestiary["imp"].own == {"spawn_weight": 2, "maxDepth": 4}


def test_own_fields_of_every_toml_type_survive_json_and_pickling():
    text = "{ a = 1979-05-27, b = 07:32:00, c = 1979-05-27T07:32:00-07:00, d = [1.5, false, { e = -inf }], F = '' }"
    bestiary, written = dungeon(f"creatures.orc.xp = {text}"), tomllib.loads(f"xp = {text}")["xp"]
    assert (written["a"], written["d"][2]["e"]) == (datetime.date(1979, 5, 27), -math.inf)
    stored = Bestiary.from_plain(json.loads(json.dumps(bestiary.plain, allow_nan=False)), bestiary.rules)
    for one in (bestiary, stored, pickle.loads(pickle.dumps(bestiary))):
        assert one["orc"].own["xp"] == written
    assert stored.changed("orc", {"glyph": False}).own["glyph"] is False


def test_a_date_in_a_fighters_changes_stays_a_date(tmp_path):
    fighters = '[{ kind = "orc", side = "a", mark = "a", changes = { born = 1979-05-27 } }]'
    (tmp_path / "s.toml").write_text(f'own = ["born"]\nmap = "a."\nfighters = {fighters}')
    assert load_scene(tmp_path / "s.toml").creatures[0].own == {"born": datetime.date(1979, 5, 27)}


def test_a_field_that_is_ours_and_the_games_serves_both():
    bestiary = dungeon('own = ["speed"]\ncreatures.orc.speed = 50\nitems.helmet.speed = -10')
    assert (bestiary["orc"].entry.speed, bestiary["orc"].own["speed"]) == (50, 50)
    assert dungeon("creatures.orc.own.speed = 3")["orc"].entry.speed == 100


def test_an_unknown_field_shows_the_own_line_to_add():
    first, second = problems("creatures.orc = { depth = 3, Loot = 1 }")
    assert first.startswith("creatures.orc.depth: unknown field 'depth'")
    assert second.endswith('start the file with: own = ["depth", "Loot", "glyph", "xp"]')
    assert "did you mean 'glyph'?" in problems("creatures.orc.glyhp = 3")[0]
    assert "own =" not in problems("statuses.cornered.glyph = 3")[0]


@pytest.mark.parametrize("own", [3, "glyph", [3], [""], ["own"], {"glyph": 1}, [f"f{n}" for n in range(1001)]])
def test_a_bad_own_line_is_refused(own):
    with pytest.raises(FileError, match=r"^bestiary: own: "):
        Bestiary.load({"own": own})


def test_an_own_field_holds_only_data():
    endless = []
    endless.append(endless)
    for value, message in ((object(), "holds what TOML can"), ({1: 2}, "holds what TOML can"), (endless, "nested")):
        with pytest.raises(FileError, match=f"creatures.orc.xp: .*{message}"):
            dungeon().extend({"creatures": {"orc": {"xp": value}}})


def test_an_items_own_fields_are_its_alone():
    bestiary = dungeon("items.helmet.glyph = [1]")
    bestiary.item("helmet").own["glyph"].append(2)
    assert bestiary.item("helmet").own == {"glyph": [1]}


# Spreadsheets


@pytest.fixture
def sheet(tmp_path):
    def load(text, **options):
        (tmp_path / "m.csv").write_text(text, encoding="utf-8")
        return Bestiary.load(DUNGEON, tmp_path / "m.csv", rules="roguelike", **options)

    return load


def test_other_columns_are_the_games_own_as_text(sheet):
    ogre = sheet('name,hp,CR,Notes,Size,Page,Loot.Gold,Habitat\nogre,59,1/4,"[1, 2]",Large,3-Jul,1.000,\n')["ogre"]
    assert ogre.own == {"cr": "1/4", "notes": "[1, 2]", "size": "Large", "page": "3-Jul", "loot.gold": "1.000"}


def test_a_column_that_names_an_attribute_sets_it(sheet):
    ogre = sheet("name,hp,Strength,Max Mana,attributes.level,dodge\nogre,7d10+21,4,6,3,{10 + level}\n")["ogre"]
    assert held(ogre)[Attributes] == Attributes(strength=4, max_mana=6, level=3)
    assert (ogre.entry.hp, ogre.own, ogre.written.dodge) == (59, {}, "{10 + level}")


def test_a_comma_in_a_formula_is_no_decimal_point(sheet):
    assert (
        sheet("name;hp;damage\nogre;5;{max(level,1,2)}+1,0 fire\n")["ogre"].entry.damage.text
        == "{max(level,1,2)}+1.0 fire"
    )


@pytest.mark.parametrize(
    ("heading", "meant"),
    [("resistence.fire", "resistance"), ("strenght", "strength"), ("armr", "armour"), ("ph", "hp")],
)
def test_a_near_miss_for_a_column_is_refused(sheet, heading, meant):
    with pytest.raises(FileError, match=rf"row 1, column C .*did you mean '{meant}'.*head it own\.{heading}"):
        sheet(f"name,hp,{heading}\nogre,59,50\n")
    assert sheet(f"name,hp,own.{heading}\nogre,59,50\n")["ogre"].own == {heading: "50"}
    assert sheet(f"name,hp,{heading}\nogre,59,50\n", own=[heading])["ogre"].own == {heading: "50"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,hp,strength\nogre,5,lots", r"row 2, column C \(strength\)"),
        ("name,hp,strength,attributes.strength\nogre,5,1,2", "this column is there twice"),
        ("name,hp\nogre,03-Jul", "is a date"),
    ],
)
def test_a_bad_cell_is_refused(sheet, text, message):
    with pytest.raises(FileError, match=message):
        sheet(text)


def test_a_written_sheet_reads_back_with_own_fields_and_attributes(sheet):
    bestiary = dungeon('creatures.imp = { hp = "1d4", glyph = "=", attributes = { max_mana = 2 }, to_hit = "{level}" }')
    again = sheet(creatures_csv(bestiary, bestiary.yours))
    assert [replace(again[name].written, like="") for name in again.yours] == [
        bestiary["orc"].written,
        bestiary["imp"].written,
    ]


# Attributes and formulas


def test_attributes_and_slots_outlast_a_change_of_rulebook():
    settings = dungeon('attributes = { "Hit-Dice" = "{level + 1}" }').rebased("d20").rules.settings
    assert (settings.attributes["hit_dice"], settings.attributes["moved"]) == ("{level + 1}", 0)
    assert (settings.slots, settings.name) == ({"ring": 2}, "d20")


def test_a_stored_rulebook_without_the_newer_tables_gets_their_defaults():
    plain = Rulebook.load("larp").plain()
    old = {key: value for key, value in plain.items() if key not in ("attributes", "slots", "resistance")}
    assert Rulebook.from_plain(old) == Rulebook.load("larp")


def test_a_status_lists_what_it_reads_from_its_giver():
    rules = dungeon("""statuses.hexed = { turns = "{giver.mana}", dodge = "{-giver.strength - level}", triggers = [
        { when = "turn", heal = "{giver.max_hp / 10}", only_if = "giver.level > 1" }] }""").rules
    assert sorted(rules.status("hexed").giver_names) == ["level", "mana", "max_hp", "strength"]
    assert (rules.status("envenomed").giver_names, rules.status("cornered").giver_names) == (("level",), ())


@pytest.mark.parametrize(
    "place",
    [
        *(f"statuses.cornered.{field}" for field in ("turns", "save_ends", "tick", "dodge", "damage", "max_hp")),
        *(f"weapons.cleaver.{field}" for field in ("damage", "to_hit", "range", "uses", "cooldown", "recharge")),
        *(f"spells.firebolt.{field}" for field in ("level", "cost.mana", "cooldown_seconds", "knockback", "only_if")),
        *(f"aids.tonic.{field}" for field in ("heals", "wards", "only_if")),
        *(f"items.helmet.{field}" for field in ("attributes.level", "resistance", "only_if", "tick")),
        *(f"creatures.orc.{field}" for field in ("hp", "to_hit", "dodge", "reduction", "damage")),
        "attributes.mana",
        "parts.head.dodge",
        "suits.boiled-leather.speed",
    ],
)
def test_an_undeclared_attribute_is_refused_where_it_is_written(place):
    line = f'{place}{".fire" * place.endswith("resistance")} = "{{strenght}}"'
    with pytest.raises(FileError) as caught:
        dungeon().rules.extend(tomllib.loads(line)) if place.startswith("parts") else dungeon(line)
    (problem,) = caught.value.problems
    assert f": {place.replace('-', ' ')}: unknown attribute 'strenght'; did you mean 'strength'?" in problem


@pytest.mark.parametrize(
    ("toml", "problem"),
    [
        (
            "spells.firebolt.cost.manna = 1",
            "spells.firebolt.cost.manna: unknown attribute 'manna'; did you mean 'mana'",
        ),
        ("spells.firebolt.cost.mana = -1", "spells.firebolt.cost.mana: "),
        ("aids.tonic.effects = [{ gain = { manna = 1 } }]", "aids.tonic.effects.1.gain.manna: unknown attribute"),
        ('aids.tonic.effects = [{ heal = "{levl}d4" }]', "aids.tonic.effects.1.heal: unknown attribute 'levl'"),
        ("creatures.orc.attributes.levl = 1", "creatures.orc.attributes.levl: unknown attribute 'levl'; did you mean"),
        ('weapons.cleaver.to_hit = "level"', "weapons.cleaver.to_hit: must be a number, or a formula in braces"),
        ('weapons.cleaver.to_hit = "{level +}"', "weapons.cleaver.to_hit: cannot read the formula"),
        ("weapons.cleaver.only_if = \"open('x')\"", "weapons.cleaver.only_if: the formula"),
        (f'weapons.cleaver.only_if = "1{"+1" * 500}"', "weapons.cleaver.only_if: a formula has at most 1,000"),
        ('attributes = { a = "{b}", b = "{other.a}" }', "attributes.a: goes round in a circle: a reads b reads a"),
        ("attributes.max_hp = 1", "attributes.max_hp: formulas already use the word"),
        ('attributes."2nd" = 1', "attributes.2nd: '2nd' cannot name an attribute"),
        ("attributes.moved = false", "attributes.moved: cannot be removed"),
        ("attributes.level = false", "statuses.envenomed.tick: unknown attribute 'level'"),
        ("slots.ring = 1001", "slots.ring: "),
        ("items.cape = { dodge = 1 }", "items.cape: an item needs a slot"),
        ('items.helmet.actions = ["firebot"]', "items.helmet.actions: unknown action 'firebot'; did you mean"),
        ('items.helmet.weapon = "clever"', "items.helmet.weapon: unknown weapon 'clever'; did you mean"),
        ('items.helmet.armour = "chian"', "items.helmet.armour: unknown armour 'chian'; did you mean"),
        ("items.helmet.armour = 0.5", "items.helmet: 0.5 has more decimals"),
        ("spells.firebolt = false", "items.ember ring.actions: unknown action 'firebolt'"),
        ("items.helmet = false", "creatures.orc.equipment: unknown item 'helmet'"),
        ('creatures.orc.equipment = ["helmit"]', "creatures.orc.equipment: unknown item 'helmit'; did you mean"),
        ('creatures.orc.equipment = ["helmet", "helmet"]', "creatures.orc: its equipment has 2 for the slot head"),
        ('creatures.orc = { equipment = ["plate"], wears = ["fur"] }', "creatures.orc: it cannot wear plate"),
        ('creatures.orc.hp = "lots"', "creatures.orc.hp: cannot read the dice"),
        ('creatures.orc.hp = "0"', "creatures.orc.hp: must be a number with no quotes"),
        ('spells.firebolt.hits = "{taget} burns"', "spells.firebolt.hits: "),
    ],
)
def test_faults_are_named_by_entry_and_field(toml, problem):
    assert problems(toml)[0].startswith(problem)


def test_the_limits_on_attributes_and_slots():
    def chain(length, step):
        return {f"a{n}": step.format(f"a{n - 1}") if n else 1 for n in range(length + 1)}

    rules = Rulebook.load()
    assert len(rules.extend(attributes={f"a{n}": n for n in range(997)}).settings.attributes) == 1000
    assert len(rules.extend(slots={f"s{n}": 1000 for n in range(100)}).settings.slots) == 100
    combat = Combat(rules.extend(attributes=chain(20, "{{{0} + 1}}")), store=MemoryStore())
    assert combat.attribute(combat.store.create(Health(1)), "a20") == 21
    for tables, message in (
        ({"attributes": {f"a{n}": n for n in range(998)}}, "attributes: has at most 1,000"),
        ({"slots": {f"s{n}": 1 for n in range(101)}}, "slots: has at most 100"),
        ({"attributes": chain(21, "{{{0} + 1}}")}, "a21: is derived through more than 20 steps"),
        ({"attributes": chain(9, "{{{0} + {0}}}")}, "a9: .* more than 1,000 values"),
    ):
        with pytest.raises(FileError, match=message):
            rules.extend(tables)


# Creatures


@pytest.mark.parametrize(
    ("dice", "hp"), [("2d8+2", 11), ("4 (1D8)", 4), ("3 to 7", 5), ("1d4-9", 1), ("{level + 2}d6", 10)]
)
def test_components_have_the_mean_of_the_dice_rounded_down(dice, hp):
    orc = dungeon(f'creatures.orc.hp = "{dice}"')["orc"]
    assert (orc.entry.hp, held(orc)[Health]) == (hp, Health(hp))


@pytest.mark.parametrize(("dice", "kept"), [("4d6kh3", slice(1, 4)), ("4d6kl2", slice(2))])
def test_the_mean_of_kept_dice_is_exact(dice, kept):
    totals = [sum(sorted(faces)[kept]) for faces in product(range(1, 7), repeat=4)]
    assert mean(formula(dice), Rulebook.load()) == Fraction(sum(totals), len(totals))


def test_spawn_rolls_hit_points_and_fills_the_games_component():
    @dataclass
    class Stats:
        hp: int = 0
        max_hp: int = 0
        strength: int = 0

    combat = Combat(dungeon(), store=MemoryStore(), dice=LoadedDice(step=[8, 7]), health=bind(Stats), attributes=Stats)
    combat.spawn("orc", stats := Stats())
    assert stats == Stats(17, 17, 2)


def test_a_creature_made_with_items_is_as_if_it_had_equipped_them():
    names = ["giant's belt", "helmet", "chain", "sword", "ember ring", "ember ring", "amulet"]
    bestiary = dungeon(f"""
        items.amulet = {{ slot = "neck", max_hp = "{{strength * 2 + has('helmet')}}" }}
        creatures.orc = {{ hp = 20, equipment = [] }}
        creatures.chief = {{ like = "orc", equipment = {json.dumps(names)} }}""")
    combat = combat_of(bestiary)
    made, dressed = combat.spawn("chief"), combat.spawn("orc")
    for name in names:
        combat.equip(dressed, name)
    assert combat.store.get(made, Health) == Health(41) and combat.store.get(dressed, Health) == Health(20, 41)
    for kind in (Equipment, Armour, Weapon):
        assert combat.store.get(made, kind) == combat.store.get(dressed, kind)
    for name in names:
        assert combat.unequip(made, name)
    assert (combat.store.get(made, Health), combat.store.get(made, Weapon).name) == (Health(20), "cleaver")


def test_an_ability_that_adds_to_the_maximum_is_in_effect_from_the_start():
    orc = dungeon('statuses.tough.max_hp = "{max_hp / 2}"\ncreatures.orc.abilities = ["tough"]')["orc"]
    assert (held(orc)[Health], held(orc, 18)[Health]) == (Health(16), Health(27))


def test_each_creature_has_its_own_items_and_shares_its_actions():
    orc = dungeon()["orc"]
    one, two = held(orc), held(orc)
    one[Armour].points, one[Attributes].strength = 0, 9
    assert (one[Equipment].items[0].pieces[0].points, two[Equipment].items[0].pieces[0].points) == (0, 2)
    assert two[Attributes].strength == 2 and one[Actions] is two[Actions]


def test_a_creatures_defences_may_be_formulas():
    combat = combat_of(dungeon('creatures.orc = { hp = 30, equipment = [], reduction = "{strength + level}" }'))
    orc = combat.spawn("orc")
    assert combat.hit(orc, "10 slashing").dealt == 7
    combat.store.get(orc, Attributes).strength = 5
    assert combat.hit(orc, "10 slashing").dealt == 4


def test_a_creatures_actions():
    orc = dungeon("""
        aids.firebolt.heals = "2d4"
        creatures.orc = { spells = ["firebolt"], aids = ["tonic", "firebolt"], routine = [
            ["cleaver", "firebolt"], ["firebolt"]] }""")["orc"]
    assert [(name, action.kind, action.range) for name, action in orc.actions.items()] == [
        ("cleaver", "weapon", 1),
        ("firebolt", "spell", 6),
        ("tonic", "aid", 1),
        ("firebolt aid", "aid", 1),
        ("routine", "routine", 1),
        ("routine 2", "routine", 6),
    ]
    assert pickle.loads(pickle.dumps(orc)).actions == orc.actions
    assert list(dungeon('creatures.orc.weapon = "firebolt"')["orc"].actions) == ["firebolt", "bare hands"]


# Items and actions


@pytest.mark.parametrize(
    ("name", "slot", "points", "actions"),
    [
        ("Helmet", "head", [2], []),
        ("ember_ring", "ring", [], ["firebolt"]),
        ("cleaver", "hand", [], ["cleaver"]),
        ("chain", "body", [4], []),
        ("tempered plate", "body", [5], []),
    ],
)
def test_weapons_suits_and_kinds_are_items_too(name, slot, points, actions):
    item = dungeon().item(name)
    assert (item.slot, [one.points for one in item.pieces], [one.name for one in item.actions]) == (
        slot,
        points,
        actions,
    )


def test_changes_make_a_variant_and_leave_the_entry_alone():
    bestiary = dungeon('items.relic = { weapon = "cleaver", dodge = 1 }')
    blade = bestiary.item("cleaver", name="+1 Cleaver", to_hit=1, attributes={"strength": 1}, slot="off hand", xp=3)
    assert (blade.name, blade.weapon.name, blade.actions[0].name) == ("+1 Cleaver", "+1 Cleaver", "+1 cleaver")
    assert (blade.weapon.to_hit, blade.numbers.to_hit, blade.numbers.attributes) == (1, 0, {"strength": 1})
    assert (blade.slot, blade.own) == ("off hand", {"glyph": "/", "xp": 3})
    relic = bestiary.item("relic", enhancement=2, to_hit=3)
    assert (relic.weapon.enhancement, relic.weapon.to_hit, relic.numbers.to_hit) == (2, 0, 3)
    assert bestiary.item("chain", points=6).pieces[0].points == 6
    assert bestiary.action("firebolt", cost={"mana": False, "hp": 1}).cost == {"hp": 1}
    assert bestiary.item("cleaver").weapon.to_hit == 0 and bestiary.action("firebolt").cost == {"mana": 3}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda b: b.item("helmit"), "unknown item 'helmit'; did you mean 'helmet'"),
        (lambda b: b.item("helmet", armuor=1), "helmet: armuor: unknown field 'armuor'; did you mean 'armour'"),
        (lambda b: b.item("cleaver", damage="{strenght}"), "cleaver: damage: unknown attribute"),
        (lambda b: b.item("helmet", name=3), "must be text"),
        (lambda b: b.action("firebot"), "unknown action 'firebot'; did you mean 'firebolt'"),
        (lambda b: b.action("tonic", range=0), "tonic: range: "),
        (lambda b: Bestiary.load(3), "a path, or a dict"),
    ],
)
def test_bad_names_and_changes_are_refused(make, message):
    with pytest.raises(ScatheError, match=message):
        make(dungeon())


def test_the_users_entry_comes_before_ours_in_another_table():
    bestiary = dungeon('aids.fireball.heals = "2d4"\nsuits.sword.kind = "chain"')
    assert (bestiary.action("fireball").kind, bestiary.item("sword").slot) == ("aid", "body")


def test_an_aid_heals_by_dice():
    combat = combat_of(dungeon('aids.salve = { heals = "{level}d4+1", cooldown = "1d2" }'), damage=[3], step=[3, 1])
    you = combat.store.create(Health(1, 20))
    combat.dice.load(step=[1, 1], damage=[1])
    assert combat.use(you, combat.bestiary.action("salve", cooldown=0)).healed == 4
