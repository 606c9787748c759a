"""The effects in entries, and the actions that they `use`, which only a bestiary can vouch for."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from scathe.components import Effect, ScatheError
from scathe.components.names import unknown
from scathe.systems.data.creature import HANDS
from scathe.systems.data.gear import DataFile
from scathe.systems.data.making import ACTION_TABLES
from scathe.systems.data.rulebook import Rulebook

_NOTHING = Effect()


def effects_of(entry: Any) -> Iterator[tuple[str, Effect]]:
    """An entry's effects and triggers and all that follow them, each with its place, such as `triggers.1.then.2`."""
    for field in ("effects", "criticals", "critical", "triggers"):
        yield from _numbered(field, getattr(entry, field, ()))
    # `aimed = {}` is the way to take a type's away.
    if getattr(entry, "aimed", None) not in (None, _NOTHING):
        yield "aimed", entry.aimed
        yield from _numbered("aimed.then", entry.aimed.following)


def _numbered(place: str, effects: Iterable[Effect]) -> Iterator[tuple[str, Effect]]:
    for number, effect in enumerate(effects, 1):
        yield f"{place}.{number}", effect
        yield from _numbered(f"{place}.{number}.then", effect.following)


def unknown_uses(data: DataFile, rules: Rulebook) -> list[tuple[str, str]]:
    """The place and the name of each `use` that names no action."""
    tables = {table: getattr(data, table) for table in (*ACTION_TABLES, "items")}
    tables |= {"statuses": rules.settings.statuses, "types": rules.settings.types}
    known = _action_names(data)
    return [
        (f"{table}.{name}.{place}.use", effect.use)
        for table, entries in tables.items()
        for name, entry in entries.items()
        for place, effect in effects_of(entry)
        if effect.use and effect.use not in known and not re.fullmatch(r"routine \d+", effect.use)
    ]


def unknown_action(name: str, data: DataFile) -> ScatheError:
    return unknown("action", name, _action_names(data))


def _action_names(data: DataFile) -> set[str]:
    return {"attack", "routine", HANDS}.union(*(getattr(data, table) for table in ACTION_TABLES))
