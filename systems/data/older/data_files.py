"""The statuses and types of data files that 0.1.0 and 0.2.0 stored in replays, pickles and exported scenes."""

from collections.abc import Mapping
from typing import Any

from scathe.systems.data import fallbacks
from scathe.systems.data.reader import like_of, spelling
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.rulebook_file import RULE_TABLES


def as_released(tables: Mapping[str, Any], rules: Rulebook) -> dict[str, Any]:
    """With the `like` that keeps each status and type as 0.1.0 and 0.2.0 read it over these rules.

    There an entry changed one that the rulebook lists, and replaced one of the fallbacks whole.
    """
    upgraded = dict(tables)
    for table in RULE_TABLES:
        if isinstance(entries := tables.get(table), Mapping):
            listed = fallbacks.spellings(getattr(rules.settings, table))
            upgraded[table] = {
                name: with_like(raw, name if spelling(name) in listed else "none") for name, raw in entries.items()
            }
    return upgraded


def with_like(raw: Any, like: str) -> Any:
    """The entry, with this `like` unless it has its own."""
    return {"like": like, **raw} if isinstance(raw, Mapping) and like_of(raw) is None else raw
