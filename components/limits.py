"""The stated limits, and the checks that hold numbers to them."""

from collections.abc import Mapping
from itertools import repeat
from numbers import Integral, Rational, Real
from typing import Any, TypeVar

from scathe.components.errors import ScatheError, shown

T = TypeVar("T")

MAX_NUMBER = 10**12
MAX_DICE = 10_000
MAX_KEPT_FROM = 100
MAX_SIDES = 10_000
MAX_PARTS = 64
MAX_DAMAGE_TURNS = 10**6
MAX_CHECK = 999_999_999
MAX_TARGETS = 100_000
# Last stands that set each other off, with the effects between them.
MAX_CHAIN = 40
# The fewest seconds between two ticks of a status.
MIN_EVERY = 0.01
MAX_STACKS = 10_000
MAX_TEXT = 4_000
MAX_NAME = 100
MAX_FORMULA = 1_000
MAX_ATTRIBUTES = 1_000
MAX_ACTIONS = 1_000
MAX_SLOTS = 100
MAX_ITEMS = 1_000
MAX_SECONDS = 10**10
MAX_FILE_BYTES = 2 * 2**20
MAX_SAVE_BYTES = 64 * 2**20
MAX_NESTING = 32
MAX_EXTENDS = 16
MAX_REACTION_DEPTH = 100
MAX_REACTIONS = 10_000
MAX_EVENTS = 1_000_000
MAX_ODDS_HITS = 100


def whole(value: Any, what: str, low: int = 0, high: int = MAX_NUMBER) -> int:
    if type(value) is int and low <= value <= high:
        return value
    if not _within(value, low, high) or value != int(value):
        raise ScatheError(f"{what} must be a whole number from {low:,} to {high:,}, not {shown(value)}")
    return int(value)


def signed(value: Any, what: str) -> int:
    return whole(value, what, -MAX_NUMBER)


def number(value: Any, what: str, high: int = MAX_NUMBER) -> float:
    """A finite number that is not negative."""
    if (type(value) is float or type(value) is int) and 0 <= value <= high:
        return value
    if not _within(value, 0, high):
        raise ScatheError(f"{what} must be a number from 0 to {high:,}, not {shown(value)}")
    return int(value) if isinstance(value, Integral) else float(value)


def plain_number(value: Any) -> Any:
    """NumPy's numbers as Python's, which do not overflow and which JSON can hold. Anything else as it is."""
    if isinstance(value, Integral):
        return int(value)
    return float(value) if isinstance(value, Real) and not isinstance(value, Rational) else value


def as_entity(value: object) -> int:
    """As a plain int, since an id read from a NumPy map would otherwise end up in events, saves and esper's index."""
    if type(value) is int:
        return value
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise ScatheError(f"an entity is a whole number, such as create_entity returns, not {shown(value)}")
    return int(value)


def halves(value: Any, what: str) -> float:
    if number(value, what) * 2 % 1:
        raise ScatheError(f"{what} counts in halves, such as 2 or 2.5, not {shown(value)}")
    return float(value)


def several(values: Any, kind: type[T], what: str, example: str) -> tuple[T, ...]:
    listed = tuple(values) if hasattr(values, "__iter__") and not isinstance(values, str) else None
    if listed is None or not all(map(isinstance, listed, repeat(kind))):
        raise ScatheError(f"{what} are a list such as {example}, not {shown(values)}")
    return listed


def by_name(values: Any, what: str, example: str) -> Mapping[Any, Any]:
    if not isinstance(values, Mapping):
        raise ScatheError(f"{what} go by name, as in {example}, not {shown(values)}")
    return values


def _within(value: Any, low: Any, high: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and bool(low <= value <= high)
