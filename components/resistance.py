"""Resistance and vulnerability by damage type."""

import sys
from collections.abc import Mapping
from math import floor
from typing import Any

from scathe.components.base import Value
from scathe.components.errors import ScatheError, shown
from scathe.components.expression import expression
from scathe.components.filling import WorkOut, is_formula, or_formula
from scathe.components.limits import whole
from scathe.components.names import tidy


class Resistance(Value):
    """Whole percentages: `Resistance(fire=50, cold=-25, intense_fire=100)`. A negative one is a vulnerability."""

    __slots__ = ("entries", "text", "varies")
    entries: tuple[tuple[str, int], ...]
    text: str
    # Some percentage is a formula, so the rules use `filled`.
    varies: bool

    def __init__(self, percents: Mapping[str, int | str] | None = None, /, **more: int | str) -> None:
        if percents is not None and not isinstance(percents, Mapping):
            raise ScatheError(f"a resistance names its type, as in Resistance(fire=50); got {shown(percents)}")
        entries: dict[str, int] = {}
        for written, percent in (*(percents or {}).items(), *more.items()):
            name = tidy(written, "damage type")
            if isinstance(percent, float):
                raise ScatheError(f"resistance to {name} is a whole percentage, such as 50 for half, not {percent}")
            if name in entries:
                raise ScatheError(f"resistance to {name} is given twice")
            entries[name] = or_formula(whole, percent, f"resistance to {name}", -(10**6), 10**6)
        object.__setattr__(self, "entries", tuple(sorted(entries.items())))
        object.__setattr__(self, "text", sys.intern(repr(self.entries)))
        object.__setattr__(self, "varies", any(map(is_formula, entries.values())))

    def filled(self, work_out: WorkOut) -> "Resistance":
        """With the value of each formula in its place."""
        if not self.varies:
            return self
        percents = ((name, work_out(expression(one)) if is_formula(one) else one) for name, one in self.entries)
        return Resistance({name: max(-(10**6), min(10**6, floor(percent))) for name, percent in percents})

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
        return f"Resistance({', '.join(name.replace(' ', '_') + f'={n!r}' for name, n in self.entries)})"


def as_resistance(value: Any) -> Resistance | None:
    return value if value is None or isinstance(value, Resistance) else Resistance(value)
