"""Bestiary fields as they are typed in a matchup: `hp=40`, `armour=plate+chain`, `resistance.fire=50`."""

import re
from collections.abc import Mapping
from typing import Any

from scathe.components.names import tidy

_LISTS = ("traits", "sidearms", "spells", "aids", "armour", "pack", "wears", "repairs")
_SPELLINGS = {"armor": "armour", "color": "colour", "resist": "resistance"}


def override(field: str, value: object) -> dict[str, Any]:
    """One override, as a table of bestiary fields. A value that is not text is taken as it is."""
    head, dot, inner = (tidy(word, "field") for word in field.partition("."))
    head = _SPELLINGS.get(head, head).replace(" ", "_")
    if isinstance(value, str):
        value = _value(head, value.strip())
    return {head: {inner: value} if dot else value}


def _value(field: str, text: str) -> object:
    if re.fullmatch(r"[+-]?[0-9]{1,18}", text):
        return int(text)
    if re.fullmatch(r"[+-]?[0-9]{0,18}\.[0-9]{1,18}", text):
        return float(text)
    if field in _LISTS:
        return [name.strip() for name in text.split("+") if name.strip().lower() != "none"]
    return text


def merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """`new` laid over `old`. A new weapon brings its own damage."""
    both = {key: value for key, value in old.items() if not (key == "damage" and "weapon" in new)}
    for key, value in new.items():
        under = both.get(key)
        both[key] = under | value if isinstance(under, dict) and isinstance(value, dict) else value
    return both
