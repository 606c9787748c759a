"""The tables of gear and creatures as plain data: the shipped ones, and laying a file's over those before it."""

from collections import ChainMap
from collections.abc import Mapping
from functools import cache
from typing import Any

from scathe.components.names import find, tidy, unknown
from scathe.systems.data.codec import from_plain
from scathe.systems.data.files import read_asset
from scathe.systems.data.gear import MAX_ENTRIES, CreatureEntry, DataFile
from scathe.systems.data.reader import NONE, Reader, by_field, like_of, without_like
from scathe.systems.data.reader import Path as Place
from scathe.systems.data.rulebook import Rulebook

# The tables of a data file that a bestiary keeps. The others go to its rulebook.
TABLES = ("weapons", "spells", "aids", "suits", "items", "creatures")
Plain = dict[str, dict[str, Any]]


@cache
def shipped_data() -> Plain:
    reader, tables = Reader("shipped data"), read_asset("gear.toml") | read_asset("bestiary.toml")
    plain = overlay_entries(tables, {table: {} for table in TABLES}, reader)
    reader.finish()
    return plain


@cache
def shipped_entries() -> DataFile:
    entries: DataFile = from_plain(shipped_data(), DataFile)
    return entries


def is_as_shipped(plain: Plain, table: str, name: str) -> bool:
    return name in plain[table] and plain[table][name] == shipped_data()[table].get(name)


def sized(entry: dict[str, Any], rules: Rulebook) -> dict[str, Any]:
    """A creature's fields in the size that these rules ask for."""
    return entry | entry["sizes"].get(rules.settings.sizes, {}) | {"sizes": {}} if "sizes" in entry else entry


def typed(plain: Plain, rules: Rulebook, earlier: tuple[Plain, DataFile] | None = None) -> DataFile:
    """Creatures take their size, and a suit of ours gives way to a rulebook's kind of armour with its name.

    Entries that were typed earlier are kept, so that each of many files costs only what it changes.
    """
    kinds = rules.settings.armour.kinds
    hidden = {name for name in plain["suits"] if name in kinds and is_as_shipped(plain, "suits", name)}
    tables: dict[str, Any] = {}
    for table, entries in plain.items():
        old, made = ({}, {}) if earlier is None else (earlier[0][table], getattr(earlier[1], table))
        names = [name for name in entries if table != "suits" or name not in hidden]
        new = {name: sized(entries[name], rules) for name in names if entries[name] is not old.get(name)}
        fresh = getattr(from_plain({table: new}, DataFile), table)
        tables[table] = {name: fresh.get(name) or made[name] for name in names}
    return DataFile(**tables)


def overlay_entries(tables: Mapping[str, Any], base: Plain, reader: Reader) -> Plain:
    """Lay each entry over the one that it is `like`, or else over the one of its name."""
    fields = dict(reader.tidied(tables, ()))
    for table, raw in fields.items():
        if isinstance(raw, Mapping) and len(raw) > MAX_ENTRIES:
            reader.fault((table,), f"a file has at most {MAX_ENTRIES:,} of these")
            reader.finish()
    creatures = fields.pop("creatures") if isinstance(fields.get("creatures"), Mapping) else {}
    plain: Plain = reader.clean(fields, DataFile, (), base)
    entries, written = dict(plain["creatures"]), dict(reader.tidied(creatures, ("creatures",)))
    known, order = ChainMap(entries, reader.shipped.get("creatures", {})), [*entries, *written]
    for name in reader.in_order(written, ("creatures",)):
        path, raw = ("creatures", name), written[name]
        if raw is False:
            if entries.pop(name, None) is None:
                reader.fault(path, unknown("entry to remove", name, entries))
            continue
        under = entries.get(name, {})
        if like_of(raw) == name and name in known:
            under, raw = known[name], without_like(raw)
        elif like_of(raw) is not None:
            with reader.at(*path, "like"):
                like = tidy(by_field(raw)["like"])
                under = {} if like in NONE else find("creature", like, known) | {"plural": ""}
        entries[name] = entry_over(raw, under, reader, path)
    return plain | {"creatures": {name: entries[name] for name in order if name in entries}}


def entry_over(raw: Any, base: dict[str, Any], reader: Reader, path: Place) -> dict[str, Any]:
    given = by_field(raw)
    # A new weapon brings its own damage.
    if "weapon" in given:
        base = {key: value for key, value in base.items() if key != "damage"}
    if base.get("sizes"):
        base = base | {"sizes": {name: _size_over(given, name, size, reader) for name, size in base["sizes"].items()}}
    entry: dict[str, Any] = reader.clean(raw, CreatureEntry, path, base)
    return entry


def _size_over(given: dict[str, Any], name: str, size: dict[str, Any], reader: Reader) -> dict[str, Any]:
    """What an entry says holds in a size that it inherits too: `like` a troll, with `hp = 70`, has 70 in each."""
    own = by_field(by_field(given.get("sizes")).get(name.replace(" ", "_")))
    outdated = (size.keys() | ({"weapon"} if "damage" in size else set())) - own.keys()
    quiet = Reader("")  # the entry itself reports any fault
    quiet.type_names, quiet.own = reader.type_names, reader.own
    return entry_over({key: given[key] for key in given if key in outdated}, size, quiet, ())
