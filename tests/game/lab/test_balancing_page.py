"""docs/balancing.md shows real output. To write it afresh: `python -m tests.game.lab.test_balancing_page`."""

import contextlib
import io
import re
import shlex
import shutil
import tempfile
from pathlib import Path

from scathe.game.cli import main
from scathe.game.lab import compare, round_robin, simulate, variants

PAGE = Path(__file__).parents[3] / "docs/balancing.md"


def refreshed(folder):
    """Follows the page from top to bottom: saves its files, runs its commands, and pastes in the tuned value."""
    tuned = ""

    def follow(block):
        nonlocal tuned
        language, text = block.groups()
        if language == "toml":
            text = re.sub(r"hp = \d+(?=  # from scathe tune)", tuned, text)
            Path(text.split()[1]).write_text(text)
        elif language == "py":
            exec(text, names := {})
            names["test_the_warlord_is_a_fair_fight"]()
        else:
            command = text.splitlines()[0]
            words = shlex.split(command)[2:]
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                assert main(words + ["-j", "1"] * (words[0] != "odds")) == (words[0] == "diff")
            text = f"{command}\n{printed.getvalue()}"
            tuned = found[0] if (found := re.search(r"hp = \d+", text)) else tuned
        return f"```{language}\n{text}```"

    with contextlib.chdir(folder):
        return re.sub(r"```(console|toml|py)\n(.*?)```", follow, PAGE.read_text(encoding="utf-8"), flags=re.DOTALL)


def test_the_page_shows_what_its_commands_print(tmp_path, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    assert refreshed(tmp_path) == PAGE.read_text(encoding="utf-8"), __doc__


def test_a_knight_and_a_troll_are_an_even_match():
    assert 0.4 < simulate("knight v troll", 300).wins["knight"].share < 0.65


def test_no_hero_beats_all_the_others():
    league = round_robin(fights=30, names=["knight", "mage", "stormcaller", "cleric", "troll"])
    for hero in "knight", "mage", "stormcaller", "cleric":
        assert min(rate.share for rate in league.standings[hero].beats.values()) < 0.5, hero


def test_the_better_weapon_depends_on_the_foe():
    found = variants("knight v troll", {"troll.resistance.fire": [-25, 100], "knight.weapon": ["flame sword", "axe"]})
    flame, axe, flame_resisted, axe_resisted = (one.turns.mean for one in compare([v.scene for v in found], 80))
    assert flame < axe and axe_resisted < flame_resisted


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        PAGE.write_text(refreshed(scratch), encoding="utf-8")
        shutil.copyfile(Path(scratch, "balancing.png"), PAGE.with_suffix(".png"))
