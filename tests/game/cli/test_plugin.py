import json
import sys

import pytest

import scathe.game.arena
from scathe import ScatheError
from scathe.game.cli import main
from scathe.game.lab import simulate

PLUGIN = """
from dataclasses import dataclass
from scathe import Health
from charm_numbers import FRAIL

@dataclass
class Charm:
    pass

def charmed(hit):
    if hit.read(Charm):
        hit.cancel("it is charmed")

def setup(combat):
    combat.steps.insert("charm", charmed, before="to_hit")
    for entity, health in list(combat.store.having(Health)):
        if health.max_hp <= FRAIL:
            combat.store.add(entity, Charm())
"""
UNFAIR = "goblin(hp=5) v orc(hp=12)"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "charms.py").write_text(PLUGIN)
    (tmp_path / "charm_numbers.py").write_text("FRAIL = 5")
    return lambda *words: (main(list(words)), *capsys.readouterr())


def test_a_plugin_holds_in_odds_and_in_worker_processes(run):
    odds = json.loads(run("odds", "9 fire", "goblin(hp=5)", "--plugin", "charms.py", "--json")[1])
    assert odds["mean"] == 0
    alone, shared = (run("sim", UNFAIR, "--plugin", "charms.py", "-n", "6", "--seed", "1", "-j", j) for j in "12")
    assert alone == shared and "100% (61.0-100.0)" in alone[1].splitlines()[3] and "--plugin charms.py" in alone[1]
    words = "grid", "orc", "--weapons", "axe", "--against", "goblin(hp=5)", "--plugin", "charms.py", "-j", "1", "--json"
    assert json.loads(run(*words)[1])["cells"]["axe"]["goblin(hp=5)"]["turns"] is None


def test_a_replay_names_its_plugin_and_never_runs_it(run, tmp_path):
    assert "Winner: goblin" in run("fight", UNFAIR, "--plugin", "charms.py", "--record", "r.json")[1]
    assert run("replay", "r.json", "--verify", "--plugin", "charms.py")[0] == 0
    (tmp_path / "charms.py").write_text("open('ran', 'w')")
    status, _, error = run("replay", "r.json", "--verify")
    assert status == 2 and "'charms.py'" in error and "--plugin" in error
    assert run("replay", "r.json")[0] == run("check", "r.json")[0] == 0 and not (tmp_path / "ran").exists()


def test_the_arena_is_given_the_setup(run, monkeypatch):
    calls = []
    monkeypatch.setattr(scathe.game.arena, "run", lambda **options: calls.append(options))
    assert run("arena", "--plugin", "charms.py")[0] == 0 and calls[0]["setup"].path.name == "charms.py"


@pytest.mark.parametrize(
    ("text", "message"),
    [("x = 1", "needs a function setup"), ("\n1 / 0", "line 2: ZeroDivisionError"), ("(", "SyntaxError")],
)
def test_a_broken_plugin_is_one_line(run, tmp_path, text, message):
    (tmp_path / "random.py").write_text(text)
    status, out, error = run("fight", "--plugin", "random.py")
    assert (status, out) == (2, "") and message in error and hasattr(sys.modules["random"], "randrange")


def test_a_setup_that_cannot_reach_the_workers_is_refused():
    with pytest.raises(ScatheError, match="top of a module"):
        simulate("orc v goblin", 1, jobs=2, setup=lambda combat: None)
