"""Dice that take every path in turn."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from scathe.systems.dice import Dice, Pool, Rolled

# Each result with its number of ways, and the number of ways in all.
Fork = tuple[tuple[tuple[Any, int], ...], int]
_MOST_BITS = 8_000_000


class TooMany(BaseException):
    """There are more paths than the budget. Not an Exception, so that no step can swallow it."""


class Walk(Dice):
    """Resolve a hit, read `ways` out of `out_of`, and call `turn_back`; repeat until that is false."""

    def __init__(self) -> None:
        self._forks: list[Fork] = []
        self._taken: list[int] = []
        self._totals: dict[Pool, Fork] = {}
        self._depth = 0
        self.ways = self.out_of = 1

    def die(self, purpose: str, sides: int, cuts: Sequence[int] | None = None) -> int:
        if self._depth == len(self._forks):
            self._branch(_faces(sides, cuts and tuple(cuts)))
        face: int = self._choose()
        return face

    def roll(self, purpose: str, dice: Pool) -> Rolled:
        if self._depth == len(self._forks):
            if dice not in self._totals:
                self._totals[dice] = _totals(dice.count, dice.sides, dice.chains)
            self._branch(self._totals[dice])
        rolled: Rolled = self._choose()
        return rolled

    def turn_back(self) -> bool:
        forks, taken = self._forks, self._taken
        self._depth, self.ways, self.out_of = 0, 1, 1
        while forks and taken[-1] + 1 == len(forks[-1][0]):
            del forks[-1], taken[-1]
        if forks:
            taken[-1] += 1
        return bool(forks)

    def _branch(self, fork: Fork) -> None:
        self._forks.append(fork)
        self._taken.append(0)

    def _choose(self) -> Any:
        results, out_of = self._forks[self._depth]
        result, ways = results[self._taken[self._depth]]
        self._depth += 1
        self.ways *= ways
        self.out_of *= out_of
        return result


@lru_cache(maxsize=256)
def _faces(sides: int, cuts: tuple[int, ...] | None) -> Fork:
    starts = list(range(1, sides + 1)) if cuts is None else sorted({1, *(cut for cut in cuts if 1 < cut <= sides)})
    return tuple((start, end - start) for start, end in zip(starts, [*starts[1:], sides + 1], strict=True)), sides


def _totals(count: int, sides: int, chains: int) -> Fork:
    """One die's ways, packed into a long integer, so that raising it to a power adds the dice up."""
    out_of, top = sides ** (chains + 1), sides * (chains + 1)
    width = count * out_of.bit_length() // 8 + 1
    if 8 * width * count * top > _MOST_BITS:
        raise TooMany
    ways = [0] * (top + 1)
    for chained in range(chains + 1):
        for face in range(1, sides + (chained == chains)):
            ways[chained * sides + face] = sides ** (chains - chained)
    die = int.from_bytes(b"".join(n.to_bytes(width, "little") for n in ways), "little")
    packed = (die**count).to_bytes(width * (count * top + 1), "little")
    counted = (int.from_bytes(packed[at : at + width], "little") for at in range(0, len(packed), width))
    return tuple(((total, (total,)), n) for total, n in enumerate(counted) if n), out_of**count
