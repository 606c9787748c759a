"""Which picture each fighter is drawn with."""

from collections.abc import Sequence
from pathlib import Path

from scathe.components import ScatheError
from scathe.game.arena.widgets import Sprite
from scathe.game.pictures import ImageFinder, art, figure_rows, read_image
from scathe.systems.data.gear import CreatureEntry

_LARGEST = 512


class SpriteCache:
    """Reads each picture once. One that cannot be read is drawn as its `shape`, and leaves a line in `faults`."""

    def __init__(self, files: Sequence[Path] = ()) -> None:
        self._images = ImageFinder(files)
        self._made: dict[tuple[object, ...], Sprite] = {}
        self.faults: list[str] = []

    def of(self, kind: str, entry: CreatureEntry) -> Sprite:
        key = kind, entry.shape, entry.colour, entry.scale, entry.image, entry.figure
        if key not in self._made:
            try:
                self._made[key] = self._own(kind, entry) or shipped(entry.shape, entry.colour, entry.scale)
            except ScatheError as error:
                self._made[key] = shipped(entry.shape, entry.colour, entry.scale)
                self.faults.append(f"the picture of {kind}: {error}")
        return self._made[key]

    def _own(self, kind: str, entry: CreatureEntry) -> Sprite | None:
        sprite = Sprite(entry.shape, entry.colour, entry.scale)
        if entry.image:
            image = read_image(self._images.find(kind, entry.image))
            image.thumbnail((_LARGEST, _LARGEST))
            return sprite._replace(pixels=image.tobytes(), size=image.size)
        return sprite._replace(rows=tuple(figure_rows(entry.figure))) if entry.figure else None


def shipped(shape: str, colour: str, scale: float = 1) -> Sprite:
    """A figure from sprites.toml, some of which are larger than a cell to begin with."""
    return Sprite(shape, colour, scale * art()["scales"].get(shape, 1))
