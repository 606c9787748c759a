"""Exports say whose each shipped name is, and what the releases exported or saved keeps its fighters."""

import tomllib
from pathlib import Path

import pytest

from scathe import FileError, Health, Rulebook
from scathe.game.encounter import Encounter, export_scenario, load_scene, resume_fight, save_fight

FIXTURES = Path(__file__).parent / "fixtures"


def test_an_export_of_the_first_release_keeps_its_fighters():
    scene = load_scene(FIXTURES / "scene-0.1.0.toml")
    paladin, orc, dragon = scene.creatures
    assert (str(orc.weapon.damage), orc.weapon.knockdown, orc.armour().points) == ("2d6 slashing", 6, 3)
    assert {mode: str(damage) for mode, damage in paladin.weapon.modes.items()} == {
        "cut": "9 slashing",
        "stab": "1d6+1 piercing",
    }
    assert (paladin.actions["sunbeam"].uses, paladin.actions["potion"].uses, paladin.pack()[0].flammability) == (
        1,
        1,
        4,
    )
    assert (paladin.actions["talons"].weapon.damage, paladin.armour().points, dragon.weapon) == (None, 4, None)
    assert paladin.actions["torch"].kind == "weapon"
    poisoned, venom, enraged = (scene.rules.status(name).entry for name in ("poisoned", "venom", "enraged"))
    assert (str(poisoned.tick), venom.stacks, enraged.forever) == ("1d4 poison", 1, False)
    assert scene.rules.damage_type("physical").entry.covers == ()


def has_the_second_releases_data(bestiary):
    poisoned, asleep, stunned = (bestiary.rules.status(name).entry for name in ("poisoned", "asleep", "stunned"))
    assert (poisoned.turns, str(poisoned.tick), asleep.helpless, stunned.helpless) == (10, "1d4 poison", True, False)
    assert (bestiary["orc"].weapon.knockdown, bestiary["orc"].entry.might, bestiary["dragon"].weapon) == (6, 3, None)
    return bestiary["paladin"].actions["torch"].kind == "weapon"


@pytest.mark.parametrize("rules", [None, "roguelike"])
def test_so_does_one_of_the_second_and_an_export_of_that(rules, tmp_path):
    scene = load_scene(FIXTURES / "scene-0.2.0.toml", rules=rules)
    export_scenario(scene, again := tmp_path / "again.toml")
    assert has_the_second_releases_data(scene.bestiary) and has_the_second_releases_data(load_scene(again).bestiary)


def test_a_saved_fight_keeps_its_data_through_a_switch_of_rules():
    fight = resume_fight(FIXTURES / "fight-0.2.0.json", private=True)
    assert has_the_second_releases_data(fight.bestiary)
    fight.switch_rules("roguelike")
    assert fight.rules.name == "roguelike" and has_the_second_releases_data(fight.bestiary)


def test_and_so_does_one_saved_today(tmp_path):
    (data := tmp_path / "mine.toml").write_text("statuses.poisoned = { turns = 10, advantage = -1 }")
    save_fight(Encounter(load_scene("knight v orc", data=[data]), private=True), path := tmp_path / "fight.json")
    (fight := resume_fight(path, private=True)).switch_rules("d20")
    assert (fight.rules.status("poisoned").entry.turns, fight.rules.status("poisoned").entry.tick) == (10, None)


def test_a_larp_scene_from_before_sizes_opens_with_no_one_above_the_maximum(tmp_path):
    fight = Encounter(load_scene(FIXTURES / "larp-0.1.0.toml"), private=True)
    assert [health.hp for _, health in sorted(fight.combat.store.having(Health))] == [6, 4]
    (path := tmp_path / "typo.toml").write_text((FIXTURES / "larp-0.1.0.toml").read_text().replace("31", "310"))
    with pytest.raises(FileError, match="hp_left: is more than the 40 hit points"):
        load_scene(path)


def test_an_export_says_like_ours_for_a_change_and_like_none_for_the_users_own(tmp_path):
    (data := tmp_path / "mine.toml").write_text("""
    statuses = { stunned.turns = 2, poisoned = { turns = 10, advantage = -1 }, sleep = { turns = 2, rooted = true } }
    weapons = { axe = { like = "axe", damage = "3 slashing" }, club.damage = "4 blunt" }
    creatures = { orc.dodge = 12, troll = { hp = 16, weapon = "club" } }
    """)
    rules = Rulebook.load().extend(statuses={"burning": {"like": "none", "turns": 9}, "venom": {"turns": 5}})
    scene = load_scene("orc v troll", rules=rules, data=[data])
    export_scenario(scene, path := tmp_path / "out.toml")
    file = tomllib.loads(path.read_text())
    assert file["creatures"] == {
        "orc": {"like": "orc", "dodge": 12},
        "troll": {"like": "none", "hp": 16, "weapon": "club"},
    }
    assert file["weapons"]["axe"] == {"like": "axe", "damage": "3 slashing"}
    assert file["statuses"]["stunned"] == {"like": "stunned", "turns": 2}
    again = load_scene(path)
    assert again.rules == scene.rules and again.bestiary.data.weapons == scene.bestiary.data.weapons
    assert [one.components() for one in again.creatures] == [one.components() for one in scene.creatures]
    switched, expected = load_scene(path, rules="larp").rules, scene.bestiary.rebased("larp").rules
    assert switched == expected and switched.status("sleep").name == "sleep"
