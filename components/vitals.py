"""What a creature or an object can lose."""

import sys
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import astuple

from scathe.components.base import Component
from scathe.components.decimals import amount
from scathe.components.limits import halves, whole

_FULL = -sys.maxsize


class Health(Struct, forbid_unknown_fields=True):
    """Not a Component, because a game may subclass it and `bind` the subclass."""

    hp: int | float
    max_hp: int | float = _FULL
    # A new object each time that any Health is set to 0, so that the clock need not keep looking for the dead.
    last_emptied: ClassVar[object] = object()

    def __setattr__(self, field: str, value: Any) -> None:
        Struct.__setattr__(self, field, value)
        if field == "hp" and (type(value) not in (int, float) or value <= 0):
            Health.last_emptied = object()

    def __post_init__(self) -> None:
        self.max_hp = amount(self.hp if self.max_hp == _FULL else self.max_hp, "hit points")
        self.hp = amount(self.hp, "hit points", 0, self.max_hp)

    def __reduce__(self) -> tuple[Any, ...]:
        # A host may have set `hp` below 0 or above the maximum, which a new Health would refuse.
        return type(self), (0, 0, *astuple(self)[2:]), (None, {"hp": self.hp, "max_hp": self.max_hp})


class Durability(Component):
    """How much wear an object can take, in halves of a point."""

    points: float
    max_points: float = 0

    def __post_init__(self) -> None:
        self.points = halves(self.points, "durability")
        self.max_points = max(self.points, halves(self.max_points, "durability"))


class Age(Component):
    years: int = 0
    lifespan: int | None = None

    def __post_init__(self) -> None:
        self.years = whole(self.years, "years", 0, sys.maxsize)
        if self.lifespan is not None:
            self.lifespan = whole(self.lifespan, "a lifespan")


class Sanity(Component):
    points: int

    def __post_init__(self) -> None:
        self.points = whole(self.points, "sanity")
