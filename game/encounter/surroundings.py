"""What a map tells the engine: some attributes, and who counts as a friend or an enemy."""

import weakref
from typing import Any, Protocol

from scathe.game.encounter.grid import Cell
from scathe.game.encounter.state import Fighter

SUPPLIED = "moved", "enemies_adjacent", "friends_adjacent"


def is_among(whom: str, own_side: str, side: str) -> bool:
    """Whether one of this side is among an owner's "friends", "enemies" or "everyone". An object has no side."""
    return whom == "everyone" or (bool(side) and (side == own_side) == (whom == "friends"))


class Map(Protocol):
    def near(self, cell: Cell, cells: int) -> list[Fighter]: ...


class Surroundings:
    """A component whose attributes are counted only when a formula reads them. With no map, it has none."""

    __slots__ = ("_fighter", "_map")
    _fighter: Fighter

    def __init__(self, map: Map | None = None, fighter: Fighter | None = None) -> None:
        if map is not None:
            # Weak, so that each of a lab's many fights is freed as it ends.
            object.__setattr__(self, "_map", weakref.ref(map))
            object.__setattr__(self, "_fighter", fighter)

    @property
    def moved(self) -> int:
        return self._fighter.moved

    @property
    def enemies_adjacent(self) -> int:
        return sum(one.side != self._fighter.side for one in self._adjacent())

    @property
    def friends_adjacent(self) -> int:
        return sum(one.side == self._fighter.side for one in self._adjacent())

    def _adjacent(self) -> list[Fighter]:
        return [one for one in self._map().near(self._fighter.at, 1) if one is not self._fighter]  # type: ignore[attr-defined]

    def __setattr__(self, name: str, value: object) -> None:
        """The map alone decides these, so a cost or a gain leaves them as they are."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Surroundings, ()
