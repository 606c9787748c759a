"""The statuses, types and other names that every rulebook has without listing them, even one from an old save."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from msgspec import Struct

from scathe.components.names import Name
from scathe.systems.data.codec import from_plain
from scathe.systems.data.entries import StatusEntry
from scathe.systems.data.files import read_asset
from scathe.systems.data.reader import Reader
from scathe.systems.data.settings import Settings, TypeEntry


class _RuleTables(Struct, forbid_unknown_fields=True):
    aliases: dict[Name, Name]
    types: dict[Name, TypeEntry]
    statuses: dict[Name, StatusEntry]


class _Fallbacks(NamedTuple):
    plain: dict[str, Any]
    tables: _RuleTables
    # The types and statuses that each status relies on.
    needs: dict[str, set[str]]


@cache
def shipped() -> _Fallbacks:
    reader, needs = Reader("fallbacks.toml"), defaultdict(set)
    plain = reader.clean(read_asset("rulebooks", "fallbacks.toml"), _RuleTables, ())
    reader.finish()
    for what, name, path in reader.references:
        if what == "type":
            needs[path[1]].add(name)
    return _Fallbacks(plain, from_plain(plain, _RuleTables), needs)


def types_of(settings: Settings) -> tuple[dict[str, TypeEntry], dict[str, str]]:
    """A rulebook's damage types with the fallbacks, and the type that each of their spellings names."""
    ours, taken = shipped().tables, spellings(settings.types)
    types = settings.types | {name: entry for name, entry in ours.types.items() if name not in taken}
    names = spellings(types) | taken
    # Written damage drops a last word "damage", which a type's own name may have.
    shortened = {spelling.removesuffix(" damage"): name for spelling, name in taken.items()}
    return types, {alias: names[name] for alias, name in ours.aliases.items() if name in names} | shortened | names


def statuses_of(settings: Settings, types: Iterable[str]) -> dict[str, StatusEntry]:
    """A rulebook's statuses with the fallbacks, less any that need a type that it has removed."""
    ours, taken, known = shipped(), spellings(settings.statuses), set(types)
    usable = (name for name in ours.tables.statuses if name not in taken and ours.needs[name] <= known)
    return settings.statuses | {name: ours.tables.statuses[name] for name in usable}


def spellings(entries: Mapping[str, TypeEntry | StatusEntry]) -> dict[str, str]:
    """The entry that each name and each other name stands for."""
    return {also: name for name, entry in entries.items() for also in entry.also} | {name: name for name in entries}
