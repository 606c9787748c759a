import json
import re

import pytest

from scathe.game.cli import main
from scathe.game.encounter import Encounter, Replay, save_fight


def run(capsys, *words):
    status = main([str(word) for word in words])
    return status, *capsys.readouterr()


def test_a_fight_names_its_winner_and_the_seed_that_gives_it_again(capsys):
    status, first, _ = run(capsys, "fight", "knight v 3 goblin")
    seed = re.fullmatch(r"knight v 3 goblin \(standard rules, seed (\d+)\)", first.splitlines()[0])[1]
    assert status == 0 and re.fullmatch(r"Winner: (knight|goblin)\.", first.splitlines()[-1])
    assert run(capsys, "fight", "knight", "--seed", seed, "v", "3", "goblin")[1] == first


def test_json_lines_start_with_the_cast_and_end_with_the_winner(capsys):
    out = run(capsys, "fight", "troll v goblin", "--seed", 1, "--rules", "LARP", "--json", "--explain")[1]
    lines = [json.loads(line) for line in out.splitlines()]
    assert (lines[0]["seed"], lines[0]["rules"], [one["id"] for one in lines[0]["fighters"]]) == (1, "larp", [1, 2])
    assert (lines[-1]["event"], lines[-1]["winner"]) == ("Ended", "troll")
    assert all(line["explanation"] for line in lines if line["event"] == "Damaged")


@pytest.mark.parametrize("options", [[], ["--json"], ["--explain"], ["--json", "--explain"]])
def test_a_replay_prints_what_the_fight_printed(capsys, tmp_path, options):
    live = run(capsys, "fight", "--seed", 2, "--record", tmp_path / "r.json", *options)
    assert run(capsys, "replay", tmp_path / "r.json", *options) == live
    assert ("to_hit" in live[1]) == ("--explain" in options)


def test_verify_passes_and_a_cut_off_file_is_refused(capsys, tmp_path):
    run(capsys, "fight", "duel", "--record", path := tmp_path / "r.json")
    status, out, _ = run(capsys, "replay", path, "--verify")
    assert status == 0 and "events are the same" in out
    path.write_bytes(path.read_bytes()[:-9])
    status, out, error = run(capsys, "replay", path)
    assert (status, out) == (2, "") and "cut off" in error


def test_a_users_names_stay_text_in_a_terminal(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    fighters = r'{kind="troll", side="a", at=[0,0], name="[red]X\u001b[2J{by}"}, {kind="orc", side="b", at=[1,0]}'
    (path := tmp_path / "s.toml").write_text(f'map = ".."\nfighters = [{fighters}]')
    out = run(capsys, "fight", path, "--seed", 1)[1]
    assert "[red]X [2J{by}" in out and "\x1b[2J" not in out


def test_record_replaces_a_replay_and_nothing_else(capsys, tmp_path):
    (scene := tmp_path / "scene.toml").write_text("mine")
    save_fight(Encounter(private=True), saved := tmp_path / "saved.json")
    for path in scene, saved:
        before = path.read_bytes()
        assert (run(capsys, "fight", "--record", path)[0], path.read_bytes()) == (2, before)
    for seed in 1, 2:
        assert run(capsys, "fight", "duel", "--seed", seed, "--record", tmp_path / "r.json")[0] == 0
    assert Replay(tmp_path / "r.json").seed == 2
