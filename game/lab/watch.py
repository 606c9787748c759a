"""The command that opens one of the lab's fights in the arena."""

import os
from collections.abc import Iterable

from scathe.game.encounter import OPENING
from scathe.game.shell import quoted
from scathe.systems.data.files import PathLike


def watch_command(
    source: PathLike,
    rules: PathLike | None = None,
    data: Iterable[PathLike] = (),
    changes: Iterable[str] = (),
    plugin: PathLike | None = None,
) -> str:
    """Add `--seed N` to it."""
    words = [] if source == OPENING else [source]
    words += [] if rules is None else ["--rules", rules]
    words += [word for file in data for word in ("--data", file)]
    words += [word for change in changes for word in ("--set", change)]
    words += [] if plugin is None else ["--plugin", plugin]
    return " ".join(["scathe", "arena", *(quoted(os.fspath(word)) for word in words), "--auto"])
