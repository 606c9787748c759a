import csv
import json
import re

import pytest
from PIL import Image

from scathe import Bestiary
from scathe.game.cli import main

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
    out = run("sim", "knight v goblin", "-n", "2", "--set", "knight.hp=900", "--vary", "opponent=goblin,2 orcs")[1]
    assert "Carried and never used\n  knight: potion" in out and "--set knight.hp=900 --set opponent=goblin" in out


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
