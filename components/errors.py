"""The errors that a user's input can cause."""

from collections.abc import Sequence


class ScatheError(Exception):
    """Bad input. The message names the cause, and nothing has changed."""


class FileError(ScatheError):
    """A data file with faults. `problems` has one line for each."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__(problems)
        self.problems = list(problems)

    def __str__(self) -> str:
        more = len(self.problems) - 1
        return self.problems[0] + (f" (and {more} more; `scathe check` lists them)" if more else "")


def shown(value: object) -> str:
    """A user's value as it can stand in a one-line message."""
    if isinstance(value, int) and abs(value) > 10**30:
        return "a number of over 30 digits"
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
