"""Amounts with decimals, such as 1.3 damage, whose sums stay exact."""

from numbers import Real
from typing import Any, cast

from scathe.components.errors import ScatheError, shown
from scathe.components.limits import MAX_NUMBER

MAX_DECIMALS = 6
# Damage, healing, armour and hit points. It is an int wherever it is whole.
Amount = int | float


class Fixed(float):
    """A float that rounds away the binary error after each sum or product, so ten times 0.1 is exactly 1."""

    __slots__ = ()

    def __add__(self, other: float) -> Amount:
        return exact(float(self) + float(other))

    def __sub__(self, other: float) -> Amount:
        return exact(float(self) - float(other))

    def __rsub__(self, other: Any) -> Any:
        return exact(float(other) - float(self))

    def __mul__(self, other: float) -> Amount:
        return exact(float(self) * float(other))

    __radd__, __rmul__ = __add__, __mul__

    def __reduce__(self) -> tuple[Any, ...]:
        return float, (float(self),)


def exact(value: float) -> Amount:
    """The number as an int if it is whole, and otherwise as a Fixed, so that sums with it stay exact."""
    if type(value) is int:
        return value
    value = round(float(value), 9)
    return int(value) if value.is_integer() else Fixed(value)


def plain(value: Amount) -> Amount:
    """A number to keep in a component, where it should not change the game's own arithmetic."""
    return float(value) if type(value) is Fixed else value


def amount(value: Any, what: str, low: int = 0, high: float = MAX_NUMBER) -> Amount:
    """Check an amount that a user gave, and round it to MAX_DECIMALS."""
    if type(value) is int and low <= value <= high:
        return value
    if isinstance(value, Real) and not isinstance(value, bool) and low <= cast(float, value) <= high + 1:
        rounded = round(float(value), MAX_DECIMALS)
        if rounded <= high:
            return plain(exact(rounded))
    raise ScatheError(f"{what} must be a number from {low:,} to {high:,}, not {shown(value)}")


def signed_amount(value: Any, what: str) -> Amount:
    return amount(value, what, -MAX_NUMBER)
