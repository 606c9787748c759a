"""The terrain table: every kind of cell, and what it does to those on it. A new terrain is a new row."""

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
    # That status puts fires out, so the AI runs here when it burns.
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
    # How many steps out of its way a path goes to avoid one cell of it.
    detour: int = 0

    @property
    def acts(self) -> bool:
        """Whether it does anything to one who stays on it."""
        return bool(self.status or self.fire or self.flammable)


TILES = {
    tile.name: tile
    for tile in (
        Tile("floor", "."),
        Tile("wall", "#", solid=True),
        Tile("water", "~", "Water drenches and conducts.", status="drenched", douses=True, conducts=True),
        Tile("oil", "%", "Oil catches from any fire.", flammable=20, becomes="flames"),
        Tile("pit", "_", "A pit is a fall of 15 feet.", drop_feet=15),
        Tile("flames", "^", "Flames burn.", fire="3d6", lasts=3, becomes="floor", detour=20),
    )
}
BY_MARK = {tile.mark: tile for tile in TILES.values()}
TERRAIN = {name: tile.mark for name, tile in TILES.items()}
