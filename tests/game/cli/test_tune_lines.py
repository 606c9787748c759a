"""The lines that `scathe tune` prints for a file give the very fights that it tuned."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
import tomli_w
from msgspec.structs import replace

from scathe.game.cli import main
from scathe.game.encounter import Encounter, load_scene
from scathe.game.lab import Rate, Tried, Tuning
from scathe.game.lab.choices import changed
from tests.game.encounter.stage import story

MINE = """
[attributes]
level = 1
max_mana = 0

[items]
band = { slot = "ring", damage = "{level}", attributes = { level = 1 } }
"old band" = { like = "band", dodge = 1 }
heirloom = { weapon = "pike" }

[statuses]
rot = { turns = 3, tick = "2 poison" }
"slow rot" = { like = "rot", speed = -10 }

[weapons]
pike = { modes = { thrust = "1d10 piercing", sweep = "1d6 blunt" }, effects = [{ status = "rot" }] }
"long pike" = { like = "pike", range = 2, effects = [{ status = "slow rot" }] }

[creatures]
troll = { hp = 30, damage = "1d6 blunt" }
skeleton = { hp = 33 }
ogre = { like = "knight", hp = 70, weapon = "pike", resistance = { cold = 10 }, sizes.larp = { hp = 10 } }
chief = { like = "ogre", weapon = "long pike" }
brute = { like = "orc", to_hit = 1 }
miner = { hp = "2d8+{level}", damage = "1d6+{level} blunt", dodge = "{9 + level}", equipment = ["band"] }
foreman = { like = "miner", attributes = { max_mana = 2 }, equipment = ["old band", "heirloom"] }
"""


@pytest.fixture
def lines_for(tmp_path, monkeypatch, capsys):
    """What `tune` prints for a file, when its search has found this setting."""
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(MINE)

    def printed(matchup, setting, *options, after="In your file:\n"):
        key, _, value = setting.partition("=")
        best = Tried(int(value), Rate.of(1, 2))
        about = {"scene": "", "rules": "", "seed": 1, "fights": 2, "side": "", "target": 0.5, "within": 0.1}
        found = Tuning(key=key, value=best.value, rate=0.5, nearest=best, tried=[best], **about)
        monkeypatch.setattr("scathe.game.cli.tune.tune", lambda *_, **__: found)
        assert (
            main(["tune", matchup, "--vary", f"{key}=1..99", "--target", "a=50", "--data", "mine.toml", *options]) == 0
        )
        return re.sub("(?m)^  ", "", capsys.readouterr().out.partition(after)[2])

    return printed


def merged(old, new):
    """As a person adds lines to a file: each replaces the one for the same field."""
    both = old | new
    return both | {key: merged(old[key], new[key]) for key in new if isinstance(old.get(key), dict)}


def played(scene):
    fight = Encounter(scene, seed=1, private=True)
    for _ in range(12):
        fight.current and fight.step()
    fighters = [(replace(one.entry, like="", plural=""), one.actions, one.armour()) for one in scene.creatures]
    return fighters, {name: status.entry for name, status in scene.rules.statuses.items()}, story(fight)


@pytest.mark.parametrize(
    ("matchup", "rules", "setting"),
    [
        ("knight v orc", "standard", "orc.hp=44"),
        ("knight v orc", "standard", "knight.damage+=3"),
        ("knight v orc", "standard", "sword.damage+=3"),
        ("knight v orc", "standard", "sword.damage=9"),
        ("knight v orc", "standard", "orc.resistance.fire=30"),
        ("knight v orc", "standard", "potion.heals=20"),
        ("knight v orc + goblin", "standard", "opponent.hp+=5"),
        ("knight v orc(weapon=sword)", "standard", "knight.damage+=2"),
        ("knight v dragon", "standard", "dragon.hp=90"),
        ("knight v orc", "standard", "stunned.turns=5"),
        ("knight v orc", "standard", "poisoned.turns=5"),
        ("knight v orc", "standard", "regenerating.triggers.1.heal=5"),
        ("knight v orc", "standard", "types.fire.item_save=9"),
        ("knight v orc", "larp", "orc.hp=9"),
        # The user's own entries: under a shipped name, a change to ours, and with a size of its own.
        ("knight v troll", "standard", "troll.hp=44"),
        ("knight v skeleton", "standard", "skeleton.damage=7"),
        ("orc v ogre", "larp", "ogre.hp=7"),
        ("orc v ogre", "larp", "ogre.resistance.fire=20"),
        ("orc v ogre", "standard", "pike.damage+=2"),
        # Another entry in the fight is `like` the one that is tuned.
        ("chief v ogre", "standard", "ogre.hp=44"),
        ("chief v ogre", "larp", "ogre.hp=7"),
        ("chief v ogre", "standard", "ogre.damage+=2"),
        ("chief v ogre", "standard", "rot.turns=5"),
        ("brute v orc", "standard", "orc.hp=44"),
        # Attributes, items and formulas.
        ("miner v orc", "standard", "miner.attributes.level=4"),
        ("miner v orc", "standard", "orc.attributes.max_mana+=4"),
        ("miner v orc", "standard", "attributes.level=4"),
        ("miner v orc", "standard", "slots.ring=2"),
        ("miner v orc", "standard", "miner.hp+=4"),
        ("miner v orc", "standard", "miner.dodge+=4"),
        ("miner v orc", "standard", "miner.damage+=4"),
        ("miner v orc", "standard", "band.damage+=4"),
        ("foreman v orc", "standard", "foreman.damage+=2"),
        ("foreman v ogre", "standard", "foreman.damage+=2"),
    ],
)
def test_the_lines_give_the_tuned_fight_in_the_users_file_or_in_a_new_one(lines_for, matchup, rules, setting):
    lines = lines_for(matchup, setting, "--rules", rules)
    tuned = played(changed(load_scene(matchup, rules=rules, data=["mine.toml"]), [setting]))
    Path("new.toml").write_text(lines)
    Path("edited.toml").write_text(tomli_w.dumps(merged(tomllib.loads(MINE), tomllib.loads(lines))))
    assert played(load_scene(matchup, rules=rules, data=["mine.toml", "new.toml"])) == tuned
    assert played(load_scene(matchup, rules=rules, data=["edited.toml"])) == tuned


def test_only_an_entry_that_builds_on_ours_says_like(lines_for):
    assert lines_for("knight v orc", "orc.hp=44") == '[creatures.orc]\nlike = "orc"\nhp = 44\n'
    assert lines_for("knight v troll", "troll.hp=44") == "[creatures.troll]\nhp = 44\n"


@pytest.mark.parametrize("setting", ["rules.ignite.per=9", "plate.points=9"])
def test_a_setting_of_the_rules_is_given_as_a_rulebook_that_extends_the_one_in_use(lines_for, setting):
    Path("rules.toml").write_text(lines_for("knight v orc", setting, "--rules", "classic"))
    tuned = changed(load_scene("knight v orc", rules="classic"), [setting])
    assert load_scene("knight v orc", rules="rules.toml").rules.plain() == tuned.rules.plain() | {"name": "rules"}


@pytest.mark.parametrize(
    ("words", "setting", "retyped"),
    [
        (["knight v orc"], "orc.count=2", '"knight v 2 orc"'),
        (["knight v orc(hp=5, armour=fur+chain)"], "orc.hp=44", '"knight v orc(hp=44, armour=fur+chain)"'),
        (["orc v orc"], "opponent.resistance.fire=44", '"orc v orc(resistance.fire=44)"'),
        (["knight", "orc", "rest", "duel", "orc"], "4.orc.hp=44", 'knight orc rest duel "orc(hp=44)"'),
        (["duel"], "orc.count=2", ""),
        (["orc v orc"], "distance=2", ""),
    ],
)
def test_where_no_file_can_make_the_change_the_fighters_are_written_out(lines_for, words, setting, retyped):
    assert lines_for(words[0], setting, *words[1:]) == ""
    assert shlex.split(lines_for(words[0], setting, *words[1:], after=" as: ")) == shlex.split(retyped)


def test_a_run_gets_lines_for_an_enemy_who_is_in_only_some_of_its_fights(lines_for):
    assert lines_for("knight", "troll.hp=44", "troll", "rest", "orc") == "[creatures.troll]\nhp = 44\n"


def test_the_lines_say_that_they_leave_out_other_changes(lines_for):
    assert "# The rate also needs your other --set" in lines_for("knight v orc", "orc.hp=44", "--set", "knight.hp=9")


@pytest.mark.parametrize("setting", ["miner.attributes.level=4", "band.attributes.level=3", "band.to_hit=2"])
def test_an_entry_that_is_like_the_tuned_one_keeps_its_attributes_and_numbers(lines_for, setting):
    lines = lines_for("miner v foreman", setting)
    Path("edited.toml").write_text(tomli_w.dumps(merged(tomllib.loads(MINE), tomllib.loads(lines))))
    tuned = changed(load_scene("miner v foreman", data=["mine.toml"]), [setting])
    assert lines and played(load_scene("miner v foreman", data=["edited.toml"]))[2] == played(tuned)[2]
