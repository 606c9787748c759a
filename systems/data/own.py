"""The game's own fields, such as a glyph, which an entry keeps for it and no rule reads."""

import copy
import math
import tomllib
from collections.abc import Iterator, Mapping
from datetime import date, time
from typing import Any

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import plain_number

MAX_OWN_FIELDS = 1_000
MAX_OWN_NESTING = 10
# JSON has no dates and no infinity, so each is stored as a table with this one key, which has it as TOML writes it.
_AS_TOML = "$toml"


class Own(Mapping[str, Any]):
    """Read-only. Its values are of any type that TOML has."""

    __slots__ = ("_values",)

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        self._values = dict(values or {})

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(frozenset(self._values))

    def fresh(self) -> dict[str, Any]:
        """A copy that the game may change."""
        return copy.deepcopy(self._values) if self._values else {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Own, (self._values,)

    def __repr__(self) -> str:
        return repr(self._values)


def stored(value: Any, depth: int = 0) -> Any:
    """As JSON can hold it."""
    if depth > MAX_OWN_NESTING + 1:
        raise ScatheError(f"a field of the game's own is nested more than {MAX_OWN_NESTING} deep")
    match value := plain_number(value) if not isinstance(value, bool) else value:
        case date() | time():
            return {_AS_TOML: value.isoformat()}
        case float() if not math.isfinite(value):
            return {_AS_TOML: str(value)}
        case None | int() | float() | str():
            return value
        case list() | tuple():
            return [stored(one, depth + 1) for one in value]
        case Mapping() if all(isinstance(key, str) for key in value):
            return {
                key: stored(one, depth + (key != _AS_TOML or not isinstance(one, str))) for key, one in value.items()
            }
    raise ScatheError(f"a field of the game's own holds what TOML can, such as text or numbers, not {shown(value)}")


def with_dates_stored(value: Any) -> Any:
    """For data that is not checked yet, in which a date can only be one of the game's own fields."""
    if isinstance(value, dict):
        return {key: with_dates_stored(one) for key, one in value.items()}
    if isinstance(value, list):
        return list(map(with_dates_stored, value))
    return stored(value) if isinstance(value, date | time) else value


def restored(plain: Any) -> Any:
    """The inverse of `stored`."""
    if isinstance(plain, list):
        return list(map(restored, plain))
    if not isinstance(plain, dict):
        return plain
    if list(plain) != [_AS_TOML]:
        return {key: restored(one) for key, one in plain.items()}
    text = plain[_AS_TOML]
    try:
        if isinstance(text, str) and len(text) < 50:
            return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        pass
    raise ScatheError(f"{shown(text)} under {_AS_TOML} is not a date, a time or a number")
