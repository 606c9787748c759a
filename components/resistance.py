"""Resistance and vulnerability by damage type."""

import sys
from collections.abc import Mapping
from typing import Any

from scathe.components.base import Value
from scathe.components.errors import ScatheError, shown
from scathe.components.limits import whole
from scathe.components.names import tidy


class Resistance(Value):
    """Whole percentages: `Resistance(fire=50, cold=-25, intense_fire=100)`. A negative one is a vulnerability."""

    __slots__ = ("entries", "text")
    entries: tuple[tuple[str, int], ...]
    text: str

    def __init__(self, percents: Mapping[str, int] | None = None, /, **more: int) -> None:
        if percents is not None and not isinstance(percents, Mapping):
            raise ScatheError(f"a resistance names its type, as in Resistance(fire=50); got {shown(percents)}")
        entries: dict[str, int] = {}
        for written, percent in (*(percents or {}).items(), *more.items()):
            name = tidy(written, "damage type")
            if isinstance(percent, float):
                raise ScatheError(f"resistance to {name} is a whole percentage, such as 50 for half, not {percent}")
            if name in entries:
                raise ScatheError(f"resistance to {name} is given twice")
            entries[name] = whole(percent, f"resistance to {name}", -(10**6), 10**6)
        object.__setattr__(self, "entries", tuple(sorted(entries.items())))
        object.__setattr__(self, "text", sys.intern(repr(self.entries)))

    def __getitem__(self, name: str) -> int:
        """The percentage written under this name, or 0."""
        return dict(self.entries).get(tidy(name, "damage type"), 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Resistance) and self.entries == other.entries

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Resistance, (dict(self.entries),)

    def __repr__(self) -> str:
        return f"Resistance({', '.join(name.replace(' ', '_') + f'={n}' for name, n in self.entries)})"


def as_resistance(value: Any) -> Resistance | None:
    return value if value is None or isinstance(value, Resistance) else Resistance(value)
