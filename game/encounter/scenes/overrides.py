"""Bestiary fields as they are typed in a matchup: `hp=40`, `armour=plate+chain`, `resistance.fire=50`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scathe.components import ScatheError
from scathe.components.names import tidy

_LISTS = (
    "traits",
    "sidearms",
    "spells",
    "aids",
    "armour",
    "pack",
    "equipment",
    "actions",
    "wears",
    "repairs",
    "abilities",
    "immune",
    "routine",
    "parts",
    "has",
    "unless",
    "types",
    "bypassed_by",
    "ends",
    "prevents",
)
_SPELLINGS = {"armor": "armour", "color": "colour", "resist": "resistance"}


def override(field: str, value: object) -> dict[str, Any]:
    """One override, as a table of bestiary fields. A value that is not text is taken as it is."""
    if field.rstrip().endswith(("+", "-")):
        raise ScatheError(f"a matchup gives whole values; to raise or lower one, use --set WHO.{field.strip()}=1")
    head, *inner = field_path(field)
    if isinstance(value, str):
        value = typed(head, value)
    return nested([head, *map(tidy, inner)], value)


def field_path(written: str) -> tuple[str, ...]:
    head, *inner = (tidy(word, "field").replace(" ", "_") for word in written.split("."))
    return _SPELLINGS.get(head, head), *inner


def nested(path: Sequence[str], value: object) -> dict[str, Any]:
    return {path[0]: nested(path[1:], value) if path[1:] else value}


def typed(field: str, text: str) -> Any:
    """The number, list or text that was meant."""
    text = text.strip()
    if re.fullmatch(r"\+ ?[0-9.]+", text):
        plain = text[1:].strip()
        raise ScatheError(f"={text} is ambiguous: write ={plain} to set it, or +={plain} in --set to raise it")
    if re.fullmatch(r"-?[0-9]{1,18}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]{0,18}\.[0-9]{1,18}", text):
        return float(text)
    if field in _LISTS:
        return [name.strip() for name in text.split("+") if name.strip().lower() != "none"]
    return text


def as_typed(changes: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """Each override in a table of them, as it would be typed."""
    for field, value in changes.items():
        if isinstance(value, dict):
            yield from as_typed(value, f"{prefix}{field}.")
        else:
            text = "+".join(map(str, value)) or "none" if isinstance(value, list | tuple) else value
            yield f"{prefix}{field}={text}"


def merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """`new` laid over `old`. A new weapon brings its own damage, and a new value holds in every size."""
    both = {key: value for key, value in old.items() if not (key == "damage" and "weapon" in new)}
    if "sizes" in old:
        both["sizes"] = {
            name: size and {k: size[k] for k in size if k not in new} for name, size in old["sizes"].items()
        }
    for key, value in new.items():
        under = both.get(key)
        both[key] = under | value if isinstance(under, dict) and isinstance(value, dict) else value
    return both
