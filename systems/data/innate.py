"""Telling abilities from statuses. They share one table, so only how an entry is used can show which it is."""

from collections.abc import Iterable, Mapping
from typing import Any

from scathe.systems.data import fallbacks
from scathe.systems.data.definitions import Status
from scathe.systems.data.entries import StatusEntry
from scathe.systems.data.gear import DataFile
from scathe.systems.data.making import ACTION_TABLES
from scathe.systems.data.reader import by_field
from scathe.systems.data.references import references
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.shipped_names import STATUS_DOES, entries_in

_MAY_GIVE_A_STATUS = "damage", "effects", "criticals", "critical", "triggers"
_USUAL = StatusEntry()


def abilities_in(data: DataFile, rules: Rulebook, overlays: Iterable[Mapping[str, Any]]) -> frozenset[str]:
    """Those that set no time and that nothing gives, if they have only triggers or some creature always has them."""
    # The usual number of turns, if it was written out, can be seen only in the file.
    written = [entry for overlay in overlays for entry in entries_in(overlay, "statuses")]
    timed = {rules.find_status(name) for _, name, raw in written if "turns" in by_field(raw)}
    timed.update(one for one in rules.statuses.values() if _sets_a_time(one))

    entries = [entry for table in (*ACTION_TABLES, "items") for entry in getattr(data, table).values()]
    entries += [one.entry for one in rules.statuses.values()] + [one.entry for one in rules.types.values()]
    effects = [getattr(entry, field, None) for entry in entries for field in _MAY_GIVE_A_STATUS]
    given = {rules.find_status(name) for what, name in references(effects) if what == "status"}

    innate = {rules.find_status(name) for entry in data.creatures.values() for name in entry.abilities}
    # A rulebook does not keep what its file left out, so a status of its own may have asked for the usual turns.
    seen = [*(name for _, name, _ in written), *fallbacks.shipped().tables.statuses]
    innate.update(one for one in map(rules.find_status, seen) if one and _has_only_triggers(one))
    return frozenset(status.name for status in innate - timed - given if status is not None)


def _sets_a_time(status: Status) -> bool:
    return status.entry.turns != _USUAL.turns or status.entry.seconds is not None or status.entry.forever


def _has_only_triggers(status: Status) -> bool:
    return bool(status.entry.triggers) and not any(getattr(status.entry, field) for field in STATUS_DOES)
