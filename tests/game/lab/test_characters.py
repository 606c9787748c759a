"""Attributes, equipment and formulas in the lab."""

from pathlib import Path

import pytest

from scathe import Bestiary, ScatheError
from scathe.game.cli import main
from scathe.game.encounter import load_scene, parse_matchup
from scathe.game.encounter.kit import kit_of
from scathe.game.lab import diff, grid, simulate, variants, weigh
from scathe.game.lab.choices import changed, read_choices
from scathe.game.lab.idle import idle_changes

MINE = """
own = ["xp"]

[attributes]
level = 2
strength = 0
charm = 0
mana = 0
max_mana = 0
bonus = "{strength // 2}"

[slots]
ring = 2

[statuses]
rot = { turns = "{level}", tick = "{giver.level} poison", damage = "{-stacks}", speed = "{0 - level}" }

[weapons]
pick = { damage = "1d6+{strength} piercing", to_hit = "{bonus}" }
sling = { damage = "{level} to {level * 2} blunt", range = "{level + 1}", uses = "{level}", cooldown = "1d2" }
cleaver = { damage = "1d8 slashing" }

[spells]
spark = { damage = "{level}d4 fire check {10 + level}", cost = { mana = 2 }, effects = [{ status = "rot" }] }
nova = { damage = "{level}d6 fire", cost = { mana = 9 }, area = "burst 1", range = "{level * 2}" }

[aids]
tonic = { heals = "1d4+{level}", uses = 1 }

[items]
cap = { slot = "head", armour = 2, xp = 1 }
band = { slot = "ring", attributes = { strength = 2 }, dodge = "{level}", actions = ["spark"] }
charm = { slot = "ring", resistance = { fire = "{level * 10}" } }
heirloom = { weapon = "cleaver", save = 1 }

[creatures.miner]
hp = "2d8+{level * 5}"
dodge = "{8 + level}"
attributes = { strength = 1, mana = 2, max_mana = 4 }
weapon = "pick"
sidearms = ["sling"]
aids = ["tonic"]
equipment = ["cap", "band"]
xp = 5

[creatures]
foreman = { like = "miner", to_hit = 1 }
butcher = { hp = 25, equipment = ["heirloom"] }
cook = { hp = 25, equipment = ["cleaver"] }
"""


@pytest.fixture
def scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(MINE)
    return lambda matchup="miner v butcher": load_scene(matchup, data=["mine.toml"])


def main_damage(scene):
    return [str(next(iter(kit_of(one).arms.values())).weapon.damage) for one in scene.creatures]


@pytest.mark.parametrize(
    ("settings", "attributes"),
    [
        (["miner.attributes.strength=5"], {"strength": 5}),
        (["miner.attributes.strength+=2", "miner.attributes.max_mana-=1"], {"strength": 3, "max_mana": 3}),
        (["miner.attributes.Max Mana=7", "miner.attributes.max_mana+=1"], {"max_mana": 8}),
        (["miner.attributes.level+=1"], {"level": 3}),
        (["miner.attributes.bonus=4"], {"bonus": 4}),
    ],
)
def test_an_attribute_is_set_or_moved_from_its_value_or_its_default(scene, settings, attributes):
    before = scene()
    assert changed(before, settings).creatures[0].entry.attributes == before.creatures[0].entry.attributes | attributes


def test_a_default_and_a_slot_change_for_everyone(scene):
    settings = changed(scene(), ["attributes.level+=3", "attributes.bonus+=1", "slots.ring=3"]).rules.settings
    assert (settings.attributes["level"], settings.attributes["bonus"]) == (5, "{(strength // 2) + 1}")
    assert settings.slots["ring"] == 3


def test_equipment_is_replaced_added_to_and_taken_from(scene):
    def worn(choice):
        return [one.scene.creatures[0].entry.equipment for one in variants(scene(), read_choices([choice]))]

    assert worn("miner.equipment=none,cap+charm") == [(), ("cap", "charm")]
    assert worn("miner.equipment+=charm,heirloom") == [("cap", "band", "charm"), ("cap", "band", "heirloom")]
    assert worn("miner.equipment-=Cap") == [("band",)]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("miner.attributes.strenght=1", "strength"),
        ("miner.attributes.strenght+=1", "strength"),
        ("attributes.levle=1", "level"),
        ("miner.attributes.bonus+=1", "give it a value with ="),
        ("miner.equipment=cpa", "cap"),
        ("miner.equipment-=charm", "charm"),
        ("miner.equipment+=cap", "slot head"),
        ("cap.slot+=1", "no number to raise"),
        ("pick.damage=1d6+{strenght}", "strength"),
    ],
)
def test_a_bad_change_is_refused_with_its_cause(scene, setting, words):
    with pytest.raises(ScatheError, match=words):
        changed(scene(), [setting])


def test_an_items_fields_change_as_a_weapons_do(scene):
    settings = ["cap.armour+=1", "cap.attributes.mana+=2", "band.attributes.strength=4", "items.band.to_hit=1"]
    cap, band = kit_of(changed(scene(), settings).creatures[0]).items
    assert (cap.pieces[0].points, cap.numbers.attributes, cap.own) == (3, {"mana": 2}, {"xp": 1})
    assert (band.numbers.attributes, band.numbers.to_hit, band.actions[0].name) == ({"strength": 4}, 1, "spark")


@pytest.mark.parametrize(
    ("setting", "read", "value"),
    [
        ("pick.damage+=2", "data.weapons['pick'].damage.text", "1d6+{strength}+2 piercing"),
        ("pick.damage=2d4+{bonus}", "data.weapons['pick'].damage.text", "2d4+{bonus} piercing"),
        ("pick.to_hit-=1", "data.weapons['pick'].to_hit", "{(bonus) - 1}"),
        ("sling.damage-=1", "data.weapons['sling'].damage.text", "({level} to {level * 2})-1 blunt"),
        ("sling.cooldown+=1", "data.weapons['sling'].cooldown", "1d2+1"),
        ("spark.damage=7", "data.spells['spark'].damage.text", "7 fire check {10 + level}"),
        ("spark.cost.mana+=1", "data.spells['spark'].cost", {"mana": 3}),
        ("tonic.heals+=1", "data.aids['tonic'].heals", "1d4+{level}+1"),
        ("charm.resistance.fire+=5", "data.items['charm'].resistance['fire']", "{(level * 10) + 5}"),
        ("rot.tick+=1", "rules.status('rot').entry.tick.text", "{giver.level}+1 poison"),
        ("rot.damage+=1", "rules.status('rot').entry.damage", "{(-stacks) + 1}"),
    ],
)
def test_a_formula_survives_a_change_beside_it(scene, setting, read, value):
    assert eval(read, vars(changed(scene(), [setting]).bestiary)) == value


def test_so_do_a_fighters_own_formulas_and_dice(scene):
    miner = changed(scene(), ["miner.hp+=3", "miner.dodge+=1"]).creatures[0]
    assert (miner.written.hp, miner.entry.hp, miner.written.dodge) == ("2d8+{level * 5}+3", 22, "{(8 + level) + 1}")


@pytest.mark.parametrize(
    ("matchup", "setting", "damages"),
    [
        ("butcher v miner", "butcher.damage+=2", ["1d8+2 slashing", "1d6+{strength} piercing"]),
        ("butcher v cook", "butcher.damage+=2", ["1d8+2 slashing", "1d8 slashing"]),
        ("butcher v cook", "cook.damage=3d6", ["1d8 slashing", "3d6 slashing"]),
    ],
)
def test_a_fighters_damage_is_that_of_the_weapon_that_it_has_equipped(scene, matchup, setting, damages):
    assert main_damage(changed(scene(matchup), [setting])) == damages


def test_the_lab_says_when_an_item_or_an_attribute_can_do_nothing(scene):
    useful = ["cap.armour", "spark.damage", "cleaver.damage", "miner.attributes.mana", "attributes.strength"]
    assert idle_changes([*useful, "charm.dodge", "miner.attributes.charm"], [scene()]) == [
        "charm.dodge has no effect: nobody in this fight has charm",
        "miner.attributes.charm has no effect: no formula or cost in this fight reads it",
    ]


def test_an_attribute_and_an_item_move_the_wins(scene):
    def wins(*settings):
        return simulate(changed(scene(), settings), 30).wins["miner"].share

    assert wins("miner.attributes.strength=-9", "miner.equipment=none") < 0.3 < 0.8 < wins("miner.attributes.level=9")


def test_weigh_ranks_the_attributes_that_are_read_and_the_numbers_of_items(scene):
    gains = weigh(scene(), "miner", 4).gains
    attributes = {key.rpartition(".")[2] for key in gains if key.startswith("miner.attributes")}
    assert attributes == {"level", "strength", "mana", "max_mana"}
    assert {"miner.hp", "miner.dodge", "items.cap.armour", "items.band.dodge", "spells.spark.damage"} < set(gains)
    assert not [key for key in gains if "xp" in key]


def test_weigh_puts_first_the_attribute_that_decides_the_fight():
    tables = {
        "attributes": {"power": 1, "grace": 0},
        "creatures": {"a": {"hp": 10, "damage": "{power * 5}", "save": "{grace}"}, "b": {"hp": 20, "damage": 4}},
    }
    gains = weigh(parse_matchup("a v b", Bestiary.load(tables, rules="roguelike")), "a", 10).gains
    assert (gains["a.attributes.power"].by, gains["a.attributes.grace"].by) == (1, 0)


def test_a_grid_pays_no_costs_and_uses_each_weapon_in_place_of_an_equipped_one(scene):
    cells = grid("butcher", ["cleaver", "sling", "nova"], ["miner"], bestiary=scene().bestiary, within=1).cells
    sling, cleaver, nova = (cells[name]["miner"].damage.mean for name in ("sling", "cleaver", "nova"))
    assert 0 < sling < cleaver < nova


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("armour = 2", "armour = 3", ["miner", "foreman"]),
        ("{8 + level}", "{9 + level}", ["miner", "foreman"]),
        ("mana = 2 }, effects", "mana = 1 }, effects", ["miner", "foreman"]),
        ("save = 1", "save = 2", ["butcher"]),
    ],
)
def test_diff_sees_a_change_to_an_item_a_formula_or_a_cost(scene, old, new, names):
    Path("new.toml").write_text(MINE.replace(old, new))
    assert diff(scene().bestiary, Bestiary.load("new.toml"), []).changed == names


@pytest.mark.parametrize(
    "command",
    [
        "sim|miner v foreman + cook|-n|4|--vary|miner.attributes.level=1..3|--set|band.dodge+=1",
        "sim|miner v butcher|-n|4|--json",
        "sim|miner v butcher|-n|4|--csv|--vary|miner.equipment=none,cap",
        "sim|--round-robin|miner|butcher|cook|-n|2",
        "weigh|miner v foreman|foreman|-n|2",
        "grid|miner|--weapons|pick,sling,spark|--against|foreman|--within|100",
        "diff|mine.toml|mine.toml|miner v cook|-n|2",
    ],
)
def test_every_command_plays_fighters_made_of_formulas(scene, command, capsys):
    data = [] if command.startswith("diff") else ["--data", "mine.toml"]
    assert main([*command.split("|"), *data, "-j", "1"]) == 0
    assert "no effect" not in capsys.readouterr().err


def test_tune_finds_an_attribute(scene, capsys):
    words = ["miner v butcher", "--vary", "miner.attributes.level=0..6", "--target", "miner=50", "--within", "40"]
    assert main(["tune", *words, "--data", "mine.toml", "--seed", "1", "-j", "1"]) == 0
    assert "[creatures.miner]\n  attributes.level = " in capsys.readouterr().out
