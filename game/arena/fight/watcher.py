"""Noticing that a data file has been saved."""

import os
from collections.abc import Iterable
from pathlib import Path


class FileWatcher:
    def __init__(self) -> None:
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    def watch(self, paths: Iterable[Path]) -> None:
        self._stamps.update((path, _stamp(path)) for path in paths)

    def changed(self) -> bool:
        """Whether any watched file has changed since the last call."""
        before, self._stamps = self._stamps, {path: _stamp(path) for path in self._stamps}
        return before != self._stamps


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size
