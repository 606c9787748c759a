"""A user's names are the user's: an entry that could stand alone does, and any other changes ours."""

import pickle
from itertools import permutations

import pytest
from msgspec.structs import replace

from scathe import Bestiary, Combat, FileError, Health, MemoryStore, Rulebook
from scathe.components.numbers import NUMBERS
from scathe.game.encounter import export_scenario, load_scene
from scathe.game.lab.choices import changed
from scathe.systems.data.entries import StatusEntry
from scathe.systems.data.older.scenes import gear_as_released
from scathe.systems.data.overlays import tables_of
from scathe.systems.data.shipped_names import STATUS_DOES
from tests.systems.data.test_bestiary import load

OURS = Bestiary.load()
ORC = {"hp": 10, "damage": "3"}
POISONED = {"turns": 10, "advantage": -1}


def entry(bestiary, table, name):
    return bestiary.rules.status(name).entry if table == "statuses" else getattr(bestiary.data, table)[name]


@pytest.mark.parametrize(
    ("table", "name", "fields"),
    [
        ("creatures", "orc", ORC),
        ("creatures", "troll", {" HP ": 16, "Weapon": "club"}),
        ("creatures", "dragon", {"hp": 9, "routine": ["claws", "claws"]}),
        ("creatures", "mage", {"hp": 9, "spells": ["gust"]}),
        ("creatures", "crate", {"traits": ["Object"], "durability": 9}),
        ("weapons", "axe", {"damage": "1d6 slashing"}),
        ("weapons", "dagger", {"modes": {"jab": "2 piercing"}}),
        ("weapons", "great jaws", {"effects": [{"status": "stunned"}]}),
        ("spells", "fireball", {"damage": "12 fire"}),
        ("spells", "blizzard", {"school": "cold", "level": 2}),
        ("aids", "potion", {"heals": 4}),
        ("suits", "surcoat", {"kind": "chain"}),
        ("statuses", "burnt", POISONED),
        ("statuses", "venom", {"forever": True, "tick": "1 poison"}),
        ("statuses", "drenched", {"triggers": [{"when": "turn", "heal": 1}]}),
    ],
)
def test_an_entry_that_could_stand_alone_is_what_it_would_be_under_any_other_name(table, name, fields):
    mine = OURS.extend({table: {name: fields, "nameless": fields}})
    assert entry(mine, table, name) == entry(mine, table, "nameless") != entry(OURS, table, name)


@pytest.mark.parametrize(
    ("table", "name", "fields"),
    [
        ("creatures", "dragon", {"hp": 200}),
        ("creatures", "orc", {"weapon": "axe"}),
        ("creatures", "orc", {"hp": 5, "weapon": "none", "sidearms": ()}),
        ("weapons", "fiery breath", {"recharge": 3}),
        ("spells", "fireball", {"school": "cold"}),
        ("aids", "potion", {"uses": 3}),
        ("suits", "tempered plate", {"points": 7}),
        ("statuses", "stunned", {"turns": 2}),
        ("statuses", "venom", {"to_hit": -1}),
        ("statuses", "asleep", {"turns": 2, "helpless": False}),
        ("statuses", "burning", POISONED),
        ("statuses", "bleeding", POISONED),
    ],
)
def test_any_other_entry_changes_ours(table, name, fields):
    assert entry(OURS.extend({table: {name: fields}}), table, name) == replace(entry(OURS, table, name), **fields)


def test_every_number_is_something_that_a_status_does():
    assert set(NUMBERS) <= set(STATUS_DOES) <= set(StatusEntry.__struct_fields__)


def test_like_says_ours_but():
    mine = OURS.extend(
        {"creatures": {"orc": {"like": "Orc", **ORC}}, "statuses": {"poisoned": {"like": "poisoned", **POISONED}}}
    )
    assert (mine["orc"].entry.hp, mine["orc"].armour().points) == (10, 8)
    assert mine.rules.status("poisoned").entry == replace(OURS.rules.status("poisoned").entry, **POISONED)


def test_the_users_poison_does_not_tick_under_any_rules_and_is_still_found_as_poison():
    mine = OURS.extend({"statuses": {"poisoned": POISONED}})
    for rules in (mine.rules, mine.rebased("larp").rules, pickle.loads(pickle.dumps(mine)).rebased("d20").rules):
        combat = Combat(rules, store=MemoryStore())
        combat.hit(victim := combat.store.create(Health(20)), "1 cut inflicts poison")
        combat.advance(turns=4)
        assert combat.store.get(victim, Health).hp == 19 and combat.statuses(victim, unit="turns") == {"poisoned": 6}


def test_a_status_of_the_users_takes_one_of_our_other_names_too():
    rules = OURS.extend({"statuses": {"poison": POISONED, "sleep": {"turns": 9}}}).rules
    assert (rules.status("poison").name, rules.status("poison").entry) == ("poison", StatusEntry(**POISONED))
    assert rules.status("poisoned").entry.turns == 3 and rules.status("asleep").entry.turns == 9


def test_a_spell_of_the_users_takes_the_name_of_our_weapon():
    mine = OURS.extend(
        {"spells": {"torch": {"damage": "1 light"}}, "creatures": {"wisp": {"hp": 1, "weapon": "torch"}}}
    )
    assert str(mine["wisp"].weapon.damage) == "1 light" and all(one.components() for one in mine.values())


def test_a_rulebooks_kind_of_armour_takes_the_name_of_our_suit():
    rules = Rulebook.load().extend(armour={"kinds": {"robe": {"points": 3}}})
    assert Bestiary.load(rules=rules)["mage"].armour().points == 3


def test_a_later_file_changes_an_earlier_one_even_if_that_repeats_ours():
    first = {"weapons": {"claws": OURS.plain["weapons"]["claws"]}, "creatures": {"orc": {**ORC, "dodge": 15}}}
    first["statuses"] = {"stunned": {"turns": 1, "helpless": True}}
    second = {"weapons": {"claws": {"damage": "9"}}, "creatures": {"orc": {"hp": 12, "damage": "4"}}}
    mine = pickle.loads(pickle.dumps(OURS.extend(first))).extend(second | {"statuses": {"stunned": POISONED}})
    assert (mine["orc"].entry.hp, mine["orc"].entry.dodge, mine["orc"].armour().points) == (12, 15, 0)
    assert mine.data.weapons["claws"].plural and mine.rules.status("stunned").entry.helpless


def test_a_data_file_changes_the_status_of_the_users_rulebook_but_not_of_ours():
    own = Rulebook.load("larp").extend(statuses={"burnt": {"speed": -5}})
    for rules in (own, Rulebook.from_plain(own.plain())):
        mine = OURS.extend({"statuses": {"burnt": POISONED, "asleep": POISONED}}).rebased(rules).rules
        assert mine.status("burnt").entry.speed == -5 and not mine.status("asleep").entry.helpless


def test_a_rulebook_lists_differences():
    venom = {"turns": 4, "tick": "1 poison"}
    rules = Rulebook.load().extend(
        statuses={"poisoned": POISONED, "stunned": {"turns": 2}, "venom": venom}, types={"physical": {"item_save": 9}}
    )
    assert rules.status("poisoned").entry == replace(OURS.rules.status("poisoned").entry, **POISONED)
    assert rules.status("stunned").entry == StatusEntry(turns=2, helpless=True)
    assert rules.damage_type("physical").entry.covers == ("blunt", "slashing", "piercing")
    # The rulebook that it extends does not list venom, so a whole one is the user's own.
    assert (rules.status("venom").entry.stacks, rules.status("venom").entry.living) == (1, False)


def test_the_rule_holds_in_a_spreadsheet(tmp_path):
    (sheet := tmp_path / "mine.csv").write_text("name,hp,damage\ndragon,200,\ntroll,16,4\n")
    mine = Bestiary.load(sheet)
    assert list(mine["dragon"].actions) == list(OURS["dragon"].actions) and mine["dragon"].entry.hp == 200
    assert (mine["troll"].entry.abilities, mine["troll"].entry.resistance) == ((), None)


def test_the_rule_holds_in_a_scenarios_own_tables(tmp_path):
    (path := tmp_path / "scene.toml").write_text("""
    name = "mine"
    rules = "standard"
    map = "."
    fighters = [{ kind = "orc", side = "orcs", at = [0, 0] }]
    statuses.poisoned = { turns = 10, advantage = -1 }
    weapons.axe.damage = "3"
    creatures.orc = { hp = 10, weapon = "axe" }
    """)
    scene = load_scene(path)
    assert (scene.creatures[0].armour().points, scene.creatures[0].weapon.knockdown) == (0, 0)
    assert scene.rules.status("poisoned").entry.tick is None


def test_set_changes_one_field_of_ours():
    settings = [
        "axe.damage=3",
        "potion.heals=4",
        "robe.kind=chain",
        "regenerating.triggers.1.heal=2",
        "stunned.turns=2",
    ]
    mine = changed(load_scene("knight v troll"), settings).bestiary
    assert (mine.data.weapons["axe"].knockdown, mine.data.aids["potion"].uses) == (6, 1)
    assert mine.data.suits["robe"].flammability == 4 and mine.rules.status("stunned").entry.helpless


@pytest.mark.parametrize("rows", list(permutations(["ogre,troll,,15", "troll,,70,", "whelp,ogre,,"])))
def test_sorting_a_spreadsheet_changes_no_creature(tmp_path, rows):
    (sheet := tmp_path / "mine.csv").write_text("\n".join(["name,like,hp,dodge", *rows]))
    whelp = Bestiary.load(sheet)["whelp"].entry
    assert (whelp.hp, whelp.dodge, whelp.weapon) == (70, 15, "club")


@pytest.mark.parametrize(
    ("table", "name", "field"),
    [
        ("weapons", "axe", "range"),
        ("suits", "robe", "dodge"),
        ("statuses", "venom", "turns"),
        ("statuses", "sleep", "turns"),
    ],
)
def test_nor_does_the_order_of_a_files_entries(table, name, field):
    for entries in permutations([("copy", {"like": name}), (name, {field: 7}), ("third", {"like": "copy"})]):
        assert getattr(entry(OURS.extend({table: dict(entries)}), table, "third"), field) == 7


def test_an_entry_can_be_like_one_that_the_file_removes():
    earlier = OURS.extend({"creatures": {"rat": {"hp": 2}}})
    assert earlier.extend({"creatures": {"rat": False, "mouse": {"like": "rat"}}})["mouse"].entry.hp == 2


def test_body_parts_keep_the_order_that_they_are_written_in():
    rules = Rulebook.load().extend(parts={"horn": {"like": "snout"}, "snout": {"faces": 2}})
    assert rules.part_faces[-4:] == ("horn", "horn", "snout", "snout")


def test_a_long_chain_of_likes_may_run_backwards():
    chain = {f"rat {number}": {"like": f"rat {number + 1}"} for number in range(1500)} | {"rat 1500": {"hp": 2}}
    assert OURS.extend({"creatures": chain})["rat 0"].entry.hp == 2


@pytest.mark.parametrize(
    ("table", "a", "b"), [("creatures", "orc", "troll"), ("weapons", "a", "b"), ("statuses", "a", "b")]
)
def test_a_circle_of_likes_is_refused(tmp_path, table, a, b):
    with pytest.raises(FileError) as refusal:
        load(tmp_path, f'[{table}]\nlead.like = "{a}"\n{a}.like = "{b}"\n{b}.like = "{a}"')
    (problem,) = refusal.value.problems
    assert problem.endswith(f"{table}.{a}.like: goes round in a circle: {a} is like {b} is like {a}")


@pytest.mark.parametrize(
    ("table", "name", "fields"),
    [
        ("creatures", "mushroom", {"hp": 5}),
        ("weapons", "rapier", {"length": 30}),
        ("statuses", "explosive", {"turns": 2}),
        ("statuses", "constricted", {"speed": -50}),
    ],
)
def test_a_name_that_older_files_had_for_themselves_is_ours_only_with_like(table, name, fields):
    mine = OURS.extend({table: {name: fields, "nameless": fields}})
    assert entry(mine, table, name) == entry(mine, table, "nameless")
    ours_but = OURS.extend({table: {name: {"like": name, **fields}}})
    assert entry(ours_but, table, name) == replace(entry(OURS, table, name), **fields)


@pytest.mark.parametrize("is_data", [True, False])
def test_the_conditions_that_d20_adds_give_way_to_the_users(is_data):
    d20 = Rulebook.load("d20")
    own = {"blinded": {"to_hit": -4}, "grappled": {"turns": 2}, "stunned": {"turns": 2, "dodge": -2}}
    own["afraid"] = {"also": ("frightened",), "save": -1}
    rules = d20.overlaid({"statuses": own | {"restrained": {"like": "restrained", "turns": 9}}}, "a", is_data=is_data)
    assert {name: rules.status(name).entry for name in own} == {name: StatusEntry(**own[name]) for name in own}
    assert rules.status("frightened").name == "afraid"
    assert rules.status("restrained").entry == replace(d20.status("restrained").entry, turns=9)
    later = rules.overlaid({"statuses": {"blinded": {"turns": 7}}}, "b", is_data=is_data)
    assert later.status("blinded").entry == StatusEntry(to_hit=-4, turns=7)
    longer = d20.overlaid({"statuses": {"stunned": {"turns": 2}}}, "a", is_data=is_data)
    assert longer.status("stunned").entry == replace(d20.status("stunned").entry, turns=2)


def test_so_they_do_to_the_data_that_a_released_fight_stored():
    d20, stored = Rulebook.load("d20"), {"statuses": {"blinded": {"to_hit": -4}, "stunned": {"turns": 2}}}
    rules = d20.overlaid(tables_of(stored, d20), "a")
    assert [rules.status(name).entry for name in stored["statuses"]] == [StatusEntry(to_hit=-4), StatusEntry(turns=2)]


def test_set_changes_one_field_of_a_later_name_too():
    scene = load_scene("mushroom v duellist", rules="d20")
    mine = changed(scene, ["mushroom.hp=9", "rapier.to_hit=3", "blinded.turns=4", "constricted.save_ends=9"])
    assert mine.creatures[0].entry.abilities == ("explosive",) and mine.bestiary.data.weapons["rapier"].length == 40
    assert mine.rules.status("blinded").entry.exposed == 1 and mine.rules.status("constricted").entry.rooted


def test_so_does_a_later_name_to_the_gear_of_a_released_scene():
    assert OURS.extend(gear_as_released({"weapons": {"rapier": {"length": 30}}})).data.weapons["rapier"].damage is None


def test_an_export_keeps_the_users_conditions_under_d20(tmp_path):
    (data := tmp_path / "mine.toml").write_text("""[statuses]
    held = { also = ["grappled"], rooted = true }
    blinded.to_hit = -4
    prone.turns = 2
    """)
    scene = load_scene("knight v orc", rules="d20", data=[data])
    export_scenario(scene, path := tmp_path / "scene.toml")
    assert load_scene(path).rules.plain() == scene.rules.plain()
