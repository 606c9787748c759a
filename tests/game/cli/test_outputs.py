import io
import json
import sys

import pytest
from PIL import Image

from scathe import Combat, MemoryStore
from scathe.game.cli import main

SIM = ["sim", "orc v goblin", "-n", "2", "-j", "1"]
ARENA = ["arena", "orc v goblin", "--frames", "1", "--size", "640x400", "--screenshot"]


@pytest.mark.parametrize(
    "words",
    [
        [*SIM, "--csv", "out.csv"],
        [*SIM, "--plot", "out.png"],
        [*SIM, "--plot", "out.svg"],
        [*SIM, "--plot", "out.pdf"],
        ["fight", "orc v goblin", "--record", "out.json"],
        [*ARENA, "out.png"],
        [*ARENA, "out.jpg"],
    ],
    ids=lambda words: words[0] + words[-1][3:],
)
def test_a_command_replaces_only_its_own_output_unless_forced(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    (path := tmp_path / words[-1]).write_text("name,hp\n")
    assert (main(words), path.read_text()) == (2, "name,hp\n")
    assert "add --force" in capsys.readouterr().err
    assert main([*words, "--force"]) == main(words) == 0
    if path.suffix in (".png", ".jpg"):
        with Image.open(path) as picture:
            picture.verify()


def test_a_bad_record_path_is_refused_before_the_fight(tmp_path, capsys):
    assert main(["fight", "--record", str(tmp_path / "no/such.json")]) == 2
    assert capsys.readouterr().out == ""


def test_a_replay_past_the_limit_does_not_lose_the_fight(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("scathe.systems.data.sealed.MAX_SAVE_VALUES", 10)
    assert main(["fight", "troll v goblin", "--seed", "1", "--record", str(tmp_path / "r.json")]) == 2
    out, error = capsys.readouterr()
    assert out.endswith("Winner: troll.\n") and "over the limit" in error and not list(tmp_path.iterdir())


def test_printed_csv_keeps_every_name_on_a_cp1252_console(tmp_path, monkeypatch):
    (data := tmp_path / "mine.toml").write_text("[creatures.'鬼']\nlike = 'orc'", encoding="utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(console := io.BytesIO(), encoding="cp1252"))
    assert main(["sim", "鬼 v goblin", "--data", str(data), "-n", "2", "-j", "1", "--csv"]) == 0
    assert "wins: 鬼" in console.getvalue().decode("utf-8-sig")


def test_check_knows_a_save_whose_keys_were_sorted(tmp_path, capsys):
    (path := tmp_path / "s.json").write_text(json.dumps(json.loads(Combat(store=MemoryStore()).save()), sort_keys=True))
    assert main(["check", str(path)]) == 0 and "ok (save)" in capsys.readouterr().out
