"""How a user's entry is read when we ship one of the same name: it stands alone if it could, or else changes ours."""

from collections.abc import Iterator, Mapping
from typing import Any

from scathe.components import Burning, Chilled, Injury
from scathe.components.numbers import NUMBERS
from scathe.systems.data.reader import NONE, by_field, like_of, spelling

# The ways to read an entry, in the words of `scathe check`.
ALONE = "stands alone, and takes nothing from ours"
CHANGES_OURS = "changes ours, and keeps the fields that it does not list"
CHANGES_EARLIER = "changes that of an earlier file, and keeps the fields that it does not list"
COPIES = "starts from the entry that it is `like`, in place of ours"
REMOVES = "is removed"
# The way that each shipped name was read, by file, table and name.
Readings = dict[tuple[str, str, str], str]

# The rules of a fire, a chill and a wound rely on the fields of these.
_ALWAYS_MERGED = (Burning.name, Chilled.name, Injury.name)
# Older files have these names for entries of their own, however few fields they list. So only `like` reaches ours.
LATER_NAMES = {
    "creatures": {"mushroom", "duellist", "constrictor"},
    "weapons": {"rapier", "coils"},
    "statuses": {"explosive", "riposting", "constricted", "blinded", "frightened", "grappled", "restrained"},
}
_ATTACKS = ("weapon", "damage", "routine", "sidearms", "spells", "mastery")
STATUS_DOES = (*NUMBERS, "tick", "sleep", "conducts", "ends", "prevents")


def way_to_read(table: str, name: str, raw: object, is_ours: bool) -> str:
    """`is_ours` is false once an earlier file of the user's has changed or replaced the entry."""
    like = like_of(raw)
    if raw is False:
        return REMOVES
    if like in NONE or (like is None and is_ours and _stands_alone(table, name, by_field(raw))):
        return ALONE
    if like not in (None, name):
        return COPIES
    return CHANGES_OURS if is_ours else CHANGES_EARLIER


def _stands_alone(table: str, name: str, fields: Mapping[str, Any]) -> bool:
    if name in LATER_NAMES.get(table, ()):
        return True
    given = {key for key, value in fields.items() if value and spelling(value) != "none"}
    match table:
        case "creatures":
            traits = fields.get("traits")
            if isinstance(traits, list | tuple) and "object" in map(spelling, traits):
                return bool(given & {"hp", "durability"})
            return "hp" in given and bool(given.intersection(_ATTACKS))
        case "weapons":
            removes_a_mode = any(damage is False for damage in by_field(fields.get("modes")).values())
            return bool(given & {"damage", "modes", "effects"}) and not removes_a_mode
        case "spells":
            return bool(given & {"damage", "effects"}) or {"school", "level"} <= given
        case "aids":
            return bool(given & {"heals", "wards", "raises", "effects"})
        case "suits":
            return "kind" in given  # which gives it its points
        case "statuses" if name not in _ALWAYS_MERGED:
            has_time = bool(given & {"turns", "seconds", "forever"})
            return "triggers" in given or (has_time and bool(given.intersection(STATUS_DOES)))
    return False


def entries_in(tables: Mapping[str, Any], *wanted: str) -> Iterator[tuple[str, str, Any]]:
    """The table, the name and the fields of each entry. Whatever is faulty is left for the Reader to report."""
    for table, entries in tables.items():
        if spelling(table) in wanted and isinstance(entries, Mapping):
            yield from ((spelling(table), spelling(name), raw) for name, raw in entries.items())


def is_named(readings: Readings, table: str, name: str) -> bool:
    """Whether any of the user's files has an entry for this shipped name."""
    return any(key[1:] == (table, name) for key in readings)
