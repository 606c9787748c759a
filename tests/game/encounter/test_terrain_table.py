"""A terrain is one row of TILES, and everything else follows from that row."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from scathe import Rulebook
from scathe.game.encounter import TILES, tiles

ROOT = Path(__file__).parents[3]
NEW_ROWS = """
        Tile("bog", "&", "A bog disorients.", status="disoriented", detour=3, colour=(70, 90, 30)),
        Tile("hedge", "*", solid=True, colour=(20, 110, 40)),
"""
SCENARIO = """
map = "K&.*\\nO..."
fighters = [
    { kind = "knight", side = "us", mark = "K", player = true },
    { kind = "orc", side = "them", mark = "O", on = "bog" },
]
"""
# The table is read at import, so this runs in a new Python, with the edited table in place of the real one.
GAME = """
import sys
from pathlib import Path

import pytest

import edited_tiles

sys.modules["scathe.game.encounter.tiles"] = edited_tiles

from scathe import FileError
from scathe.game.cli.schema import schema_text
from scathe.game.encounter import load_scene
from tests.game.arena.player import Player

assert '"bog"' in schema_text("scenario") and '"hedge"' not in schema_text("scenario")
Path("hedged.toml").write_text(Path("bog.toml").read_text().replace('mark = "K"', "at = [3, 0]"))
with pytest.raises(FileError, match="is wall or off the map"):
    load_scene("hedged.toml")

player = Player("bog.toml")
assert "disoriented" in player.fight.combat.statuses(player.fight.entity(2))
player.await_go()
player.hover((1, 0))
assert "A bog disorients." in player.screen

player.press("e")
player.click("Bog", (2, 1))
player.press("8")
player.click((3, 1))
player.wait(2)
assert player.fight.grid.rows[1] == "&.&*" and not player.flaws()
for cell, colour in ((2, 1), (70, 90, 30)), ((3, 1), (20, 110, 40)):
    assert player.canvas.surface.get_at(player.window.board.rect(cell).center)[:3] == colour
"""


def test_a_new_row_is_read_checked_played_hinted_painted_and_drawn(tmp_path):
    pytest.importorskip("pygame")
    table = Path(tiles.__file__).read_text(encoding="utf-8")
    (tmp_path / "edited_tiles.py").write_text(table.replace("\n    )\n}", f"{NEW_ROWS}    )\n}}"), encoding="utf-8")
    (tmp_path / "bog.toml").write_text(SCENARIO, encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "SDL_VIDEODRIVER": "dummy"}
    done = subprocess.run([sys.executable, "-c", GAME], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("tile", TILES.values(), ids=TILES)
def test_the_manual_lists_each_terrain(tile):
    assert f"| `{tile.mark}` | {tile.name} |" in (ROOT / "docs" / "files.md").read_text(encoding="utf-8")


def test_each_terrain_has_a_mark_of_its_own_and_turns_into_one_that_exists():
    assert len({tile.mark for tile in TILES.values()}) == len(TILES)
    assert all(tile.becomes in TILES for tile in TILES.values() if tile.flammable or tile.lasts)


def test_each_terrain_gives_a_status_that_the_standard_rules_have():
    assert all(tile.status in Rulebook.load().statuses for tile in TILES.values() if tile.status)
