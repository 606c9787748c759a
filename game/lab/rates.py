"""Shares of fights, with their 95% confidence intervals."""

from fractions import Fraction
from math import hypot, sqrt
from typing import Self

from msgspec import Struct

from scathe.systems.odds.result import percent

_Z = 1.959963984540054


class Rate(Struct, frozen=True):
    """`count` out of `out_of` is `share`, and the true share is from `low` to `high` (Wilson's interval)."""

    count: int
    out_of: int
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, count: int, out_of: int) -> Self:
        if not out_of:
            return cls(0, 0, 0, 0, 1)
        middle = (count + _Z**2 / 2) / (out_of + _Z**2)
        reach = _Z * sqrt(count * (out_of - count) / out_of + _Z**2 / 4) / (out_of + _Z**2)
        low, high = middle - reach if count else 0, middle + reach if count < out_of else 1
        return cls(count, out_of, count / out_of, low, high)

    def lead(self, other: "Rate") -> tuple[float, float, float]:
        """How far this share is above the other, and the interval of that (Newcombe's)."""
        lead = self.share - other.share
        below = hypot(self.share - self.low, other.high - other.share)
        return lead, lead - below, lead + hypot(self.high - self.share, other.share - other.low)

    def __str__(self) -> str:
        return f"{percent(Fraction(self.count, self.out_of or 1))} ({self.low * 100:.1f}-{self.high * 100:.1f})"
