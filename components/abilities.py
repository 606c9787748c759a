"""Statuses that a creature always has, and those that it never gets."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

from scathe.components.base import Final
from scathe.components.errors import ScatheError
from scathe.components.names import tidy
from scathe.components.nature import Names
from scathe.components.statuses import Condition

MAX_ABILITIES = 100


class Abilities(Final):
    """`Abilities("thorny", "vampiric")`. They have no time, cannot be cured, and outlast death."""

    __slots__ = ("__weakref__", "names", "timers")

    def __init__(self, *names: str) -> None:
        if len(names) > MAX_ABILITIES:
            raise ScatheError(f"a creature has at most {MAX_ABILITIES} abilities")
        self.names = tuple(dict.fromkeys(map(tidy, names)))
        # Each counts the time to its next turn.
        self.timers = [Condition(name) for name in self.names]

    @classmethod
    def of(cls, timers: Sequence[Condition]) -> "Abilities":
        abilities = cls()
        abilities.names, abilities.timers = tuple([timer.name for timer in timers]), list(timers)
        return abilities

    @property
    def contents(self) -> list[Condition]:
        return self.timers

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: str) -> bool:
        return tidy(name) in self.names

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Abilities) and self.names == other.names

    def __copy__(self) -> "Abilities":
        return Abilities.of(list(map(copy.copy, self.timers)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Abilities.of, (self.timers,)

    def __repr__(self) -> str:
        return f"Abilities({', '.join(map(repr, self))})"


class Immune(Names):
    """`Immune("asleep")`: the statuses that never start on it."""

    __slots__ = ()
