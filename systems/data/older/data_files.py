"""The statuses and types of data files that 0.1.0 and 0.2.0 stored in replays, pickles and exported scenes."""

from collections.abc import Mapping
from typing import Any

from scathe.systems.data import fallbacks
from scathe.systems.data.codec import to_plain
from scathe.systems.data.reader import by_field, like_of, spelling
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.rulebook_file import RULE_TABLES, added_statuses, built_in_settings


def as_released(tables: Mapping[str, Any], rules: Rulebook) -> dict[str, Any]:
    """With the `like` that keeps each status and type as 0.1.0 and 0.2.0 read it over these rules.

    There an entry changed one that the rulebook lists, and replaced one of the fallbacks whole.
    """
    upgraded = dict(tables)
    for table in RULE_TABLES:
        if isinstance(entries := tables.get(table), Mapping):
            listed = set(fallbacks.spellings(getattr(rules.settings, table)))
            if table == "statuses":
                listed -= added_statuses(rules.settings, rules.readings)
                entries = {name: _over_the_released(name, raw, rules) for name, raw in entries.items()}
            upgraded[table] = {
                name: with_like(raw, name if spelling(name) in listed else "none") for name, raw in entries.items()
            }
    return upgraded


def _over_the_released(name: str, raw: Any, rules: Rulebook) -> Any:
    """`d20` had the statuses of `standard`, so a change to one that it has since rewritten is a change to that."""
    name, standard, d20 = spelling(name), built_in_settings("standard").statuses, built_in_settings("d20").statuses
    is_rewritten = name in standard and standard[name] != d20[name] == rules.settings.statuses.get(name)
    if not is_rewritten or not isinstance(raw, Mapping) or like_of(raw) is not None:
        return raw
    return {**to_plain(standard[name]), **by_field(raw), "like": "none"}


def with_like(raw: Any, like: str) -> Any:
    """The entry, with this `like` unless it has its own."""
    return {"like": like, **raw} if isinstance(raw, Mapping) and like_of(raw) is None else raw
