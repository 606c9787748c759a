"""The files that commands write. Each replaces only its own kind of output, unless told `--force`."""

import os
import zlib
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.game.encounter import Replay
from scathe.game.lab.sheets import PLOT_MARK
from scathe.game.pictures import GIF_MARK
from scathe.systems.data.files import check_writable, read_bytes, write_atomically

_SCREENSHOT_MARK = b"Scathe arena screenshot"
_LARGEST = 2**28


@dataclass(frozen=True)
class Output:
    """An option that names a file. `is_own` tells whether an existing file is what that option writes."""

    option: str
    what: str
    is_own: Callable[[str], bool]
    endings: tuple[str, ...] = ()

    def check(self, path: str | None, force: bool, inputs: Iterable[Path | str] = ()) -> None:
        """Call before the work, which may be long."""
        if path is None:
            return
        if self.endings and Path(path).suffix.lower() not in self.endings:
            raise ScatheError(f"{self.option} takes a file that ends in {' or '.join(self.endings)}, not {shown(path)}")
        check_writable(path)
        if not os.path.exists(path):
            return
        if any(os.path.exists(file) and os.path.samefile(path, file) for file in inputs):
            raise ScatheError(f"{self.option} would replace {path}, which this run reads")
        if not force and os.path.getsize(path) and not self._owns(path):
            raise ScatheError(
                f"{self.option} would replace {path}, which is not {self.what}; name another file, or add --force"
            )

    def _owns(self, path: str) -> bool:
        try:
            return self.is_own(path)
        except ScatheError:
            return False


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace a file that is not this command's own output")


def _marked(mark: bytes) -> Callable[[str], bool]:
    return lambda path: mark in read_bytes(path, _LARGEST)


RECORD = Output("--record", "a replay", lambda path: not Replay(path).resumable)
PLOT = Output("--plot", "a plot by Scathe", _marked(PLOT_MARK.encode()), (".png", ".svg", ".pdf"))
SCREENSHOT = Output("--screenshot", "a screenshot of the arena", _marked(_SCREENSHOT_MARK))
GIF = Output("--gif", "an animation of a fight", _marked(GIF_MARK), (".gif",))


def sheet_output(header: str | None) -> Output:
    """`--csv`, for a sheet whose first line starts like this. With None, no existing sheet counts as its own."""

    def is_own(path: str) -> bool:
        text = read_bytes(path, _LARGEST).decode("utf-8-sig", "replace")
        return header is not None and text.startswith(header)

    return Output("--csv", "a table of this command's results", is_own, (".csv",))


def mark_screenshot(path: str) -> None:
    """So that the next screenshot may replace it. A PNG gets a text chunk; other formats ignore what follows them."""
    picture = read_bytes(path, _LARGEST)
    if picture.startswith(b"\x89PNG"):
        chunk = b"tEXtSoftware\0" + _SCREENSHOT_MARK
        end = picture.rindex(b"IEND") - 4
        picture = picture[:end] + (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) + picture[end:]
    else:
        picture += _SCREENSHOT_MARK
    write_atomically(path, picture)
