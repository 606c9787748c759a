import shlex
import sys

import pytest

from scathe.game.lab.watch import watch_command
from scathe.game.shell import install_advice, quoted


@pytest.mark.parametrize("word", ["orc", "knight v orc", "orc(speed=50%)", "a\\b", "$x `y`!", "it's", 'a "b"', ""])
def test_a_posix_shell_reads_back_the_word(monkeypatch, word):
    monkeypatch.setattr(sys, "platform", "linux")
    assert shlex.split(quoted(word)) == [word]


@pytest.mark.parametrize(
    ("word", "printed"),
    [
        ("troll.hp+=5", "troll.hp+=5"),
        (r"data\my monsters.toml", r'"data\my monsters.toml"'),
        ("axe.damage=2d6! slashing", '"axe.damage=2d6! slashing"'),
        ("troll.speed=50%", '"troll.speed=50%"'),
        ("orc.traits=big,mean", '"orc.traits=big,mean"'),
        ('orc.traits=["a&b"]', '"orc.traits=[""a&b""]"'),
        ("my data\\", '"my data\\\\"'),
        ("", '""'),
    ],
)
def test_windows_gets_only_double_quotes(monkeypatch, word, printed):
    monkeypatch.setattr(sys, "platform", "win32")
    assert quoted(word) == printed


@pytest.mark.parametrize(
    ("marker", "advice"),
    [
        ("pyvenv.cfg", 'run `"/my env/python" -m pip install pillow`'),
        ("pipx_metadata.json", "run `pipx inject scathe pillow`"),
        ("uv-receipt.toml", 'run `uv pip install --python "/my env/python" pillow`'),
    ],
)
def test_the_advice_names_the_environment_that_is_running(monkeypatch, tmp_path, marker, advice):
    (environment := tmp_path / "scathe").mkdir()
    (environment / marker).touch()
    monkeypatch.setattr(sys, "prefix", str(environment))
    monkeypatch.setattr(sys, "executable", "/my env/python")
    assert install_advice("pillow") == advice


def test_a_frozen_game_is_not_told_to_run_itself_as_python(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert install_advice("pillow") == "install pillow, and freeze this program again"


def test_the_command_that_shows_a_fight_suits_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    command = watch_command("duel", data=[r"data\mine.toml"], changes=["axe.damage=2d6! fire"])
    assert command == r'scathe arena duel --data "data\mine.toml" --set "axe.damage=2d6! fire" --auto'
