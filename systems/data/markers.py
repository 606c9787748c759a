"""Markers: statuses that do nothing but let an ability remember something, as `seared` does for `regenerating`."""

from collections.abc import Iterable, Mapping

from scathe.systems.data.definitions import Status
from scathe.systems.data.references import HELD, references
from scathe.systems.data.shipped_names import STATUS_DOES


def markers(statuses: Iterable[Status], by_spelling: Mapping[str, Status]) -> dict[Status, list[Status]]:
    """Each marker, with the statuses whose triggers both give it to their holder and ask about it."""
    found: dict[Status, list[Status]] = {}
    for status in statuses:
        effects = [one for trigger in status.entry.triggers for one in trigger.with_following]
        given = [by_spelling.get(one.status) for one in effects if one.status and one.is_on_owner]
        if not given:
            continue
        names = [name for one in effects for name in (*one.has, *one.unless)]
        names += (name for what, name in references(status.entry) if what == HELD)
        asked = set(map(by_spelling.get, names))
        for marker in dict.fromkeys(given):
            if marker is not None and marker in asked and _does_nothing(marker):
                found.setdefault(marker, []).append(status)
    return found


def _does_nothing(status: Status) -> bool:
    return not any(getattr(status.entry, field) for field in (*STATUS_DOES, "triggers"))
