"""Scenarios that 0.1.0 and 0.2.0 exported. They list changes to our entries with no `like`, and have no version."""

from collections.abc import Mapping
from typing import Any

from scathe.systems.data.bestiary import RULE_TABLES, TABLES, shipped_data
from scathe.systems.data.older.data_files import with_like
from scathe.systems.data.reader import like_of
from scathe.systems.data.shipped_names import LATER_NAMES, entries_in

_GEAR = ("weapons", "spells", "aids", "suits")
# An export of 0.1.0 that has one of these names has the user's own entry, whole.
_NOT_IN_THE_FIRST_RELEASE = {
    "weapons": ("great jaws", "talons", "fiery breath"),
    "suits": ("tempered plate", "riveted chain", "studded leather", "boiled leather"),
}


def is_released_export(file: Mapping[str, Any]) -> bool:
    """Told by its layout, which a scenario written by hand hardly ever has in every point."""
    keys, fighters = list(file), file.get("fighters")
    if keys[:1] != ["name"] or not {"map", "rules"} <= set(keys) or "data" in keys or not isinstance(fighters, list):
        return False
    if not all(map(_runs_from_kind_to_at, fighters)):
        return False
    tables = [table for table in (*RULE_TABLES, *TABLES) if table in file]
    if keys[len(keys) - len(tables) :] != tables:
        return False
    # 0.1.0 wrote its creatures whole. 0.2.0 wrote its gear whole too, added statuses, and put the map first.
    rules_first = keys.index("rules") < keys.index("map")
    is_second = bool({*RULE_TABLES, "goals"} & set(keys)) or (isinstance(file["rules"], str) and not rules_first)
    if is_second and rules_first:
        return False
    whole = entries_in(file, *(TABLES if is_second else ["creatures"]))
    return all(raw is False or like_of(raw) == "none" for _, _, raw in whole)


def _runs_from_kind_to_at(fighter: object) -> bool:
    """Only tables, such as its `changes`, came after `at`."""
    if not isinstance(fighter, dict) or list(fighter)[:1] != ["kind"] or "at" not in fighter:
        return False
    after = list(fighter.values())[list(fighter).index("at") + 1 :]
    return all(isinstance(value, dict | list) for value in after)


def gear_as_released(tables: Mapping[str, Any]) -> dict[str, Any]:
    """With the `like` that keeps each piece of gear as the release read it."""
    upgraded = dict(tables)
    for table in _GEAR:
        if isinstance(entries := tables.get(table), Mapping):
            upgraded[table] = {
                name: with_like(raw, name if _was_shipped(table, name) else "none") for name, raw in entries.items()
            }
    # A spell of the user's left our weapon of the same name in place.
    kept = {name: {"like": name} for _, name, _ in entries_in(tables, "spells") if _was_shipped("weapons", name)}
    if kept and isinstance(weapons := upgraded.get("weapons", {}), Mapping):
        upgraded["weapons"] = {**kept, **weapons}
    return upgraded


def _was_shipped(table: str, name: str) -> bool:
    later = (*_NOT_IN_THE_FIRST_RELEASE.get(table, ()), *LATER_NAMES.get(table, ()))
    return name in shipped_data()[table] and name not in later
