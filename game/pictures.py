"""A creature's own `image` and `figure`: finding, reading and checking them. It needs no pygame."""

import io
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.game.shell import install_advice
from scathe.systems.data.files import read_asset, read_bytes, read_toml

MAX_IMAGE_SIDE, MAX_IMAGE_BYTES, MAX_FIGURE_SIDE = 4096, 32 * 2**20, 64
# A comment in each animation that the arena writes, by which it knows its own.
GIF_MARK = b"Scathe arena animation"
_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "WEBP")
# The creature's own colour, a lighter and a darker shade of it, and clear.
_SHADES = "#+-."


def pillow() -> Any:
    """Pillow's Image module, which only pictures and animations need."""
    try:
        from PIL import Image  # a statement, so that PyInstaller finds it
    except ImportError:
        raise ScatheError(f"pictures and animations need Pillow: {install_advice('pillow')}") from None
    return Image


@cache
def art() -> dict[str, Any]:
    """The shipped palette, figures and marks."""
    return read_asset("sprites.toml")


def read_image(path: Path) -> Any:
    """A picture as a Pillow image in RGBA."""
    if not path.is_file():
        raise ScatheError(f"{path}: there is no such picture")
    images, data = pillow(), read_bytes(path, MAX_IMAGE_BYTES)
    try:
        image = images.open(io.BytesIO(data), formats=_FORMATS)
        if max(image.size) <= MAX_IMAGE_SIDE:
            return image.convert("RGBA")
    except images.DecompressionBombError:
        pass
    except (OSError, ValueError, SyntaxError):
        raise ScatheError(f"{path}: cannot be read as any of {', '.join(_FORMATS)}") from None
    raise ScatheError(f"{path}: is over the limit of {MAX_IMAGE_SIDE:,} pixels a side")


def figure_rows(figure: str) -> list[str]:
    """The rows of a figure, which has a letter for each pixel."""
    rows, letters = figure.lower().split(), _SHADES + "".join(art()["palette"])
    width = max(map(len, rows), default=0)
    if not 0 < max(len(rows), width) <= MAX_FIGURE_SIDE:
        raise ScatheError(f"a figure is from 1 to {MAX_FIGURE_SIDE} pixels each way")
    for number, row in enumerate(rows, 1):
        if strange := set(row).difference(letters):
            raise ScatheError(f"row {number} has {shown(min(strange))}, which is none of {' '.join(letters)}")
    return [row.ljust(width, ".") for row in rows]


class ImageFinder:
    """Finds a creature's `image` beside the files that a fight was read from."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files

    def find(self, kind: str, image: str) -> Path:
        """Beside the file that names it for this kind; or else beside any of the files, or in the current folder."""
        if (kind, image) in self._named:
            return self._named[kind, image]
        places = [file.parent / image for file in reversed(self._files)] + [Path(image)]
        return next((place for place in places if place.is_file()), places[0])

    @cached_property
    def _named(self) -> dict[tuple[str, str], Path]:
        files = [file for file in self._files if file.suffix.lower() == ".toml"]
        named = ((file, *picture) for file in files for picture in _pictures_in(file))
        return {(who, text): file.parent / text for file, who, field, text in named if field == "image"}


def picture_faults(file: Path) -> list[str]:
    """What is wrong with each image and figure that a bestiary or scenario file names."""
    faults = []
    for who, field, text in _pictures_in(file):
        try:
            read_image(file.parent / text) if field == "image" else figure_rows(text)
        except ScatheError as error:
            faults.append(f"{file}: {who}.{field}: {error}")
    return faults


def _pictures_in(file: Path) -> Iterator[tuple[str, str, str]]:
    """The creature, the field and the text of each `image` and `figure` in a file."""
    tables = _tidied(read_toml(file))
    entries = list(_tidied(tables.get("creatures")).items())
    for fighter in map(_tidied, fighters if isinstance(fighters := tables.get("fighters"), list) else ()):
        entries.append((str(fighter.get("kind")).strip().lower(), fighter.get("changes")))
    for who, entry in entries:
        for field in ("image", "figure"):
            if isinstance(text := _tidied(entry).get(field), str) and text.strip():
                yield who, field, text.strip()


def _tidied(table: object) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in table.items()} if isinstance(table, dict) else {}
