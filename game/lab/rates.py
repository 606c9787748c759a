"""Shares, changes and averages, with their 95% confidence intervals."""

from collections.abc import Sequence
from fractions import Fraction
from math import hypot, sqrt
from typing import Self

from msgspec import Struct

from scathe.systems.odds.result import percent

Z95 = 1.959963984540054
# For a decision to stop, which is taken several times on the way and so needs a wider interval.
SURE = 3.0
_MOST_MISSED = 10


def student(z: float, freedom: int) -> float:
    """What takes the place of `z` when the spread is itself measured, from few results (Fisher's series)."""
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


class Rate(Struct, frozen=True):
    """`count` out of `out_of` is `share`, and the true share is from `low` to `high` (Wilson's interval).

    Where luck with the dice has been taken out, `share` is a better estimate than the count gives.
    """

    count: int
    out_of: int
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, count: int, out_of: int, z: float = Z95) -> Self:
        if not out_of:
            return cls(0, 0, 0, 0, 1)
        return cls(count, out_of, count / out_of, *cls.interval(count / out_of, out_of, z))

    @staticmethod
    def interval(share: float, out_of: float, z: float) -> tuple[float, float]:
        middle = (share * out_of + z**2 / 2) / (out_of + z**2)
        reach = z * sqrt(share * (1 - share) * out_of + z**2 / 4) / (out_of + z**2)
        return middle - reach if share else 0, middle + reach if share < 1 else 1

    def lead(self, other: "Rate") -> tuple[float, float, float]:
        """How far this share is above the other, and the interval of that (Newcombe's)."""
        lead = self.share - other.share
        below = hypot(self.share - self.low, other.high - other.share)
        return lead, lead - below, lead + hypot(self.high - self.share, other.share - other.low)

    def __str__(self) -> str:
        return f"{percent(Fraction(self.share))} ({self.low * 100:.1f}-{self.high * 100:.1f})"


class Change(Struct, frozen=True):
    """How far a share moved, measured on `pairs` of fights with the same seed (Bonett and Price's interval).

    Only the pairs that end differently carry any doubt, so the interval is narrow where a change is small.
    """

    by: float
    low: float
    high: float
    pairs: int

    @classmethod
    def of(cls, gained: int, lost: int, pairs: int, z: float = Z95) -> Self:
        up, down = (gained + 1) / (pairs + 2), (lost + 1) / (pairs + 2)
        reach = z * sqrt((up + down - (up - down) ** 2) / (pairs + 2))
        by = (gained - lost) / (pairs or 1)
        return cls(by, max(-1, min(by, up - down - reach)), min(1, max(by, up - down + reach)), pairs)

    @classmethod
    def between(cls, before: Sequence[int], after: Sequence[int], winner: int, z: float = Z95) -> Self:
        """From the winner of each fight, in the order of the seeds."""
        moves = [(new == winner) - (old == winner) for old, new in zip(before, after, strict=False) if old != new]
        return cls.of(moves.count(1), moves.count(-1), min(len(before), len(after)), z)

    @property
    def is_real(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        return f"{self.by * 100:+.1f} ({self.low * 100:+.1f} to {self.high * 100:+.1f})"


def in_common(*winners: bytearray) -> list[bytearray]:
    """Only the fights that all of these have. Work that is stopped has got further with some than with others."""
    shortest = min(map(len, winners))
    return [one[:shortest] for one in winners]


class Mean(Struct, frozen=True):
    """An average of numbers that are never negative. The true one is from `low` to `high`."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, amounts: Sequence[float], per: Sequence[float] | None = None) -> Self:
        """With `per`, it is the total of the amounts over the total of those, as in damage a turn."""
        count, per = len(amounts), per or [1] * len(amounts)
        mean, unit = sum(amounts) / sum(per), sum(per) / count
        squares = sum((amount - mean * each) ** 2 for amount, each in zip(amounts, per, strict=True))
        # One made-up streak of misses allows for something rare that a few trials have not shown yet.
        outlier = mean * min(unit, _MOST_MISSED)
        return cls.around(mean, (squares + outlier**2) / unit**2, count)

    @classmethod
    def around(cls, mean: float, squares: float, count: int) -> Self:
        """`squares` is the sum of the squared distances from the mean."""
        freedom = max(1, count - 1)
        reach = student(Z95, freedom) * sqrt(squares / freedom / count)
        return cls(mean, max(0, mean - reach), mean + reach)

    @property
    def spread(self) -> float:
        """Half the interval, as a share of the mean."""
        return (self.high - self.mean) / self.mean if self.mean else 0
