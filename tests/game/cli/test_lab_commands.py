import csv
import json
import re

import pytest
from PIL import Image

from scathe import Bestiary
from scathe.game.cli import main
from scathe.game.encounter import load_scene
from scathe.game.lab import variants

QUESTIONS = {
    "tune": ["orc v goblin", "--vary", "goblin.hp=5..90", "--target", "orc=50%", "--within", "20"],
    "grid": ["orc", "--weapons", "axe, mace", "--against", "goblin,goblin(hp=3, dodge=1)", "--within", "50"],
    "weigh": ["orc", "v", "goblin", "orc", "-n", "2"],
    "diff": ["old.toml", "new.toml", "orc v goblin", "-n", "20", "--tolerance", "100"],
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.toml").write_text("")
    (tmp_path / "new.toml").write_text("creatures.goblin.hp = 200")

    def scathe(*words):
        lab = ["--seed", "1", "-j", "1"] * (words[0] != "list")
        return main([*words, *lab]), *capsys.readouterr()

    return scathe


@pytest.mark.parametrize("command", QUESTIONS)
def test_each_question_has_a_table_json_csv_and_a_plot(run, command, tmp_path):
    status, out, error = run(command, *QUESTIONS[command], "--csv", "out.csv", "--plot", "out.png")
    assert (status, error) == (0, "") and "seed 1" in out
    assert json.loads(run(command, *QUESTIONS[command], "--json", "--csv", "out.csv")[1])["seed"] == 1
    with open("out.csv", encoding="utf-8-sig") as file, Image.open("out.png") as picture:
        assert list(csv.DictReader(file)) and picture.width >= 600


def test_tune_gives_lines_that_can_be_pasted(run, tmp_path):
    value = json.loads(run("tune", *QUESTIONS["tune"], "--json")[1])["value"]
    out = run("tune", *QUESTIONS["tune"])[1]
    (tmp_path / "pasted.toml").write_text(out.partition("In your file:")[2])
    assert f"--set goblin.hp={value}\n" in out and Bestiary.load("pasted.toml")["goblin"].entry.hp == value


def test_tune_says_when_no_value_reaches_the_target(run):
    status, out, _ = run("tune", "troll v goblin", "--vary", "goblin.hp=1..3", "--target", "troll=50", "--within", "20")
    assert status == 1 and "No value from 1 to 3 reaches 50%" in out
    assert "ambiguous" in run("tune", "troll v goblin", "--vary", "goblin.hp=1..3", "--target", "troll=0.5")[2]


def test_diff_exits_with_1_past_the_tolerance(run):
    status, out, _ = run("diff", "old.toml", "new.toml", "orc", "v", "goblin", "-n", "20")
    assert status == 1 and re.search(r"orc v goblin +orc +\S+% +0.0% +-\d.* past", out)
    assert run("diff", "new.toml", "new.toml")[0] == 0


@pytest.mark.parametrize(
    ("words", "note"),
    [
        (["--rules", "classic", "--vary", "rules.ignite.per=5,9"], "the rule ignite is off"),
        (["--rules", "plain", "--set", "orc.reduction+=2"], "under plain: the rule reduction is off"),
        (["--set", "fireball.damage=2d6"], "nobody in this fight has fireball"),
    ],
)
def test_sim_says_when_a_change_can_do_nothing(run, words, note):
    status, _, error = run("sim", "orc v goblin", "-n", "1", *words)
    assert status == 0 and note in error and error.count("\n") == 1


def test_sim_takes_set_and_names_what_was_never_used(run):
    out = run("sim", "cleric v goblin", "-n", "2", "--set", "cleric.hp=900", "--vary", "opponent=goblin,2 orcs")[1]
    assert re.search("Carried and never used\n  cleric: .*raise dead", out)
    assert "--set cleric.hp=900 --set opponent=goblin" in out


def test_list_shows_tables_and_one_entry_in_full(run):
    assert all(table in run("list")[1] for table in ("creatures", "statuses", "types", "shapes", "scenes", "rulebooks"))
    assert "fireball" in run("list", "gear")[1] and "knight" not in run("list", "gear")[1]
    assert re.search(r"hp +200\n", run("list", "Goblin", "--data", "new.toml")[1])
    assert json.loads(run("list", "weapon", "flame", "sword", "--json")[1])["weapons"]["flame sword"]["range"] == 1
    assert "'troll'" in run("list", "trol")[2]


def test_a_sheet_of_creatures_is_read_back_and_never_replaced_unasked(run):
    assert run("list", "creatures", "--data", "new.toml", "--csv", "m.csv")[0] == 0
    assert Bestiary.load("m.csv") == Bestiary.load("new.toml") and main(["check", "m.csv"]) == 0
    assert run("list", "creatures", "--csv", "m.csv")[0] == 2


def test_a_grid_prints_two_of_the_decimals_that_action_keeps(run):
    out = run("grid", "orc", "--weapons", "axe", "--against", "goblin", "--within", "50", "--rules", "action")[1]
    assert re.search(r"axe +\d+\.\d\d \(", out.partition("Damage a turn")[2])


@pytest.mark.parametrize(
    "words",
    [
        ["sim", "orc v goblin", "-n", "1"],
        ["sim", "--round-robin", "orc", "goblin", "-n", "2"],
        ["run", "orc", "goblin", "-n", "1"],
        ["weigh", *QUESTIONS["weigh"]],
        ["tune", *QUESTIONS["tune"]],
        ["diff", *QUESTIONS["diff"]],
        ["diff", "old.toml", "new.toml", "-n", "1"],
    ],
)
def test_each_command_with_a_matchup_takes_a_distance(run, monkeypatch, words):
    gaps = set()

    def start(series, scene, *more):
        gaps.add(scene.placements[-1].at[0] - scene.placements[0].at[0])
        raise KeyboardInterrupt

    monkeypatch.setattr("scathe.game.lab.scheduler.Series.start", start)
    assert run(*words, "--distance", "9")[0] == 130 and gaps == {9}


def test_a_distance_is_a_path_that_holds_as_the_cast_changes_and_when_a_fight_is_watched(run):
    (one,) = variants("orc v goblin", {"distance": [2], "goblin.count": [3], "distance+": [1]})
    assert one.scene.placements == load_scene("orc v 3 goblins", distance=3).placements
    assert "--set distance=3 --auto" in run("sim", "orc v goblin", "-n", "1", "--distance", "3")[1]
    assert "distance=2 --auto" in run("sim", "orc v goblin", "-n", "1", "--vary", "distance=1,2")[1]
    assert "map of its own" in run("sim", "duel", "--distance", "3")[2]
    assert "is for a matchup" in run("grid", "orc", "--set", "distance=3")[2]


def test_paths_that_move_together_make_one_curve(run):
    words = "sim", "orc v goblin", "-n", "2", "--set", "orc.dodge=3", "--together", "--vary", "orc.hp=10..30:10"
    found = json.loads(run(*words, "--vary", "opponent=goblin,orc,troll", "--json")[1])["variants"]
    assert [tuple(one["settings"].values()) for one in found] == [(10, "goblin"), (20, "orc"), (30, "troll")]
    assert re.search(
        r"even: orc.hp=\d0, goblin.hp=\d+\.", run(*words, "--vary", "goblin.hp=1..3", "--plot", "a.png")[1]
    )
    assert "orc.hp has 3, goblin.hp has 2" in run(*words, "--vary", "goblin.hp=1,2")[2]
    assert "there are none" in run("sim", "orc v goblin", "--together")[2]


def test_the_cost_of_a_win_tells_easy_fights_apart(run):
    words = "sim", "orc(hp=500) v goblin", "-n", "4", "--vary", "opponent=goblin,3 orcs,spider"
    assert 'The costliest win for orc is "3 orcs"' in run(*words)[1]
    costs = [float(row["cost of a win: orc"]) for row in csv.DictReader(run(*words, "--csv")[1].splitlines())]
    league = json.loads(run("sim", "--round-robin", "troll", "goblin", "-n", "2", "--json")[1])["standings"]
    assert max(costs) == costs[1] and league["troll"]["cost"] == league["troll"]["costs"]["goblin"] is not None


def test_a_grid_can_try_every_weapon(run):
    found = json.loads(run("grid", "orc", "--weapons", "All", "--against", "orc(hp=1)", "--within", "100", "--json")[1])
    assert list(found["cells"]) == list(Bestiary.load().data.weapons)
