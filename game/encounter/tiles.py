"""The terrain table: every kind of cell, and what it does to those on it.

A new terrain is one new row. Maps, scenario files and their schema, paths, the editor and the drawing all read it here.
"""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct


class Tile(Struct, frozen=True):
    """One kind of terrain. `mark` is its letter on a map, and `hint` says in a sentence what it does."""

    name: str
    mark: str
    hint: str = ""
    # Blocks movement and sight.
    solid: bool = False
    # Whoever ends up here falls this far, and takes a turn to climb out. No path leads through it.
    drop_feet: int = 0
    # Given to each creature that touches it.
    status: str = ""
    # Whether that status puts out fires. A burning AI fighter then runs here.
    douses: bool = False
    # Fire damage, once a turn, to whatever touches it.
    fire: str = ""
    # Lightning reaches everyone in the same patch.
    conducts: bool = False
    # The `Flammable` rating of whatever stands here. Fire turns the whole patch into `becomes`.
    flammable: int = 0
    # It turns into `becomes` after this many turns.
    lasts: int = 0
    becomes: str = ""
    # A path goes up to this many extra steps to avoid one cell of it.
    detour: int = 0
    # Red, green and blue, for the arena and for thumbnails.
    colour: tuple[int, int, int] = (62, 84, 66)

    @property
    def acts(self) -> bool:
        """Whether it does anything to one who stays on it."""
        return bool(self.status or self.fire or self.flammable)


TILES = {
    tile.name: tile
    for tile in (
        Tile("floor", ".", colour=(47, 49, 59)),
        Tile("wall", "#", solid=True, colour=(27, 29, 37)),
        Tile(
            "water",
            "~",
            "Water drenches and conducts.",
            status="drenched",
            douses=True,
            conducts=True,
            colour=(33, 68, 108),
        ),
        Tile("oil", "%", "Oil catches from any fire.", flammable=20, becomes="flames", colour=(30, 25, 32)),
        Tile("pit", "_", "A pit is a fall of 15 feet.", drop_feet=15, colour=(5, 5, 8)),
        Tile("flames", "^", "Flames burn.", fire="3d6", lasts=3, becomes="floor", detour=20, colour=(84, 38, 26)),
    )
}
BY_MARK = {tile.mark: tile for tile in TILES.values()}
TERRAIN = {name: tile.mark for name, tile in TILES.items()}

# The name of a terrain that a fighter can stand on. A type checker cannot read a Literal that is built from a table.
if TYPE_CHECKING:
    OpenTerrain = str
else:
    OpenTerrain = Literal[tuple(name for name, tile in TILES.items() if not tile.solid)]
