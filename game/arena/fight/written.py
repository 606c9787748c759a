"""Numbers and entries of data files as short text, in the files' own words."""

from typing import Any

from msgspec import Struct
from msgspec.structs import fields

from scathe.components.numbers import NUMBERS
from scathe.systems.data.codec import to_plain
from scathe.systems.log.wording import figure

_FIRST = {name: place for place, name in enumerate(("when", "turns", "tick", *NUMBERS))}


def written(value: Any) -> str:
    """A plain value as it is typed in a matchup: `axe+mace`, or `fire=50, cold=25`. A bar divides lists of lists."""
    if isinstance(value, dict):
        return ", ".join(f"{key}={written(inner)}" for key, inner in value.items())
    if isinstance(value, list | tuple):
        return (" | " if value and isinstance(value[0], list | tuple) else "+").join(map(written, value))
    return "" if value is None else " ".join(figure(value).split())


def out_of(has: float, most: float, temporary: float = 0) -> str:
    return f"{figure(has)}/{figure(most)}" + f" +{figure(temporary)}" * bool(temporary)


def described(entry: Struct) -> str:
    """The fields of a status or an effect that are not at their defaults, such as "stacks 3, tick 2 poison"."""
    words: list[str] = []
    for field in sorted(fields(entry), key=lambda field: _FIRST.get(field.name, len(_FIRST))):
        value = getattr(entry, field.name)
        if value == field.default or field.name in ("also", "starts", "ticks", "stops", "name", "varying"):
            continue
        if isinstance(value, tuple) and value and isinstance(value[0], Struct):
            words += (f"({described(one)})" for one in value)
        else:
            words.append(field.name if value is True else f"{field.name} {written(to_plain(value))}")
    return ", ".join(words)
