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
    return command("arena", *[source] * (source != OPENING), *option_words(rules, data, changes, plugin), "--auto")


def command(*words: PathLike) -> str:
    return " ".join(["scathe", *(quoted(os.fspath(word)) for word in words)])


def option_words(
    rules: PathLike | None, data: Iterable[PathLike], changes: Iterable[str], plugin: PathLike | None
) -> list[PathLike]:
    words: list[PathLike] = [] if rules is None else ["--rules", rules]
    words += [word for file in data for word in ("--data", file)]
    words += [word for change in changes for word in ("--set", change)]
    return words + ([] if plugin is None else ["--plugin", plugin])
