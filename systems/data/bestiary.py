"""Creatures and their gear: the shipped ones, and users' files laid over them."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from scathe.components import FileError, ScatheError
from scathe.components.names import find, tidy, unknown
from scathe.systems.data.codec import from_plain
from scathe.systems.data.creature import Arm, Creature, armour_names, piece
from scathe.systems.data.files import PathLike, read_asset, read_toml
from scathe.systems.data.gear import MAX_ENTRIES, CreatureEntry, DataFile
from scathe.systems.data.overlays import kept, tables_of
from scathe.systems.data.reader import NONE, Reader, by_field, like_of, without_like
from scathe.systems.data.reader import Path as Place
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.rulebook_file import RULE_TABLES as RULE_TABLES
from scathe.systems.data.shipped_names import ALONE, Readings, entries_in, is_named, way_to_read

# The tables of a data file that a bestiary keeps. RULE_TABLES go to its rulebook.
TABLES = ("weapons", "spells", "aids", "suits", "creatures")
Plain = dict[str, dict[str, Any]]


class Bestiary(Mapping[str, Creature]):
    """Immutable. `Bestiary.load("mine.toml")["troll"].components()`.

    `plain` has the tables as they were written, and `data` has them as they are under `rules`.
    """

    def __init__(
        self,
        plain: Plain,
        rules: Rulebook,
        files: tuple[Path, ...] = (),
        overlays: tuple[Plain, ...] = (),
        readings: Readings | None = None,
    ) -> None:
        self.plain, self.rules, self.files = plain, rules, files
        # The statuses and types of its files, which `rules` already has.
        self.overlays = overlays
        # Of gear and creatures. Those of statuses and types are in `rules`.
        self.readings = readings or {}
        self.data: DataFile = from_plain(_in_use(plain, rules), DataFile)
        self._made: dict[str, Creature] = {}

    @classmethod
    def load(cls, *paths: PathLike, rules: PathLike | Rulebook = "standard", shipped: bool = True) -> "Bestiary":
        """Each file adds to, or changes, what came before it."""
        plain = shipped_data() if shipped else {table: {} for table in TABLES}
        return cls(plain, Rulebook.load(rules)).overlaid(*paths)

    def overlaid(self, *paths: PathLike) -> "Bestiary":
        bestiary = self
        for path in paths:
            bestiary = bestiary.extend(read_toml(path), str(path))
            bestiary.files += (Path(path).resolve(),)
        return bestiary

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], rules: Rulebook, file: str = "bestiary") -> "Bestiary":
        """The inverse of `plain`. A creature is checked against the rules when it is first used."""
        reader = Reader(file)
        cleaned = reader.clean(plain, DataFile, (), {table: {} for table in TABLES})
        reader.finish()
        return cls(cleaned, rules)

    def extend(self, tables: Mapping[str, Any], file: str = "bestiary", reader: Reader | None = None) -> "Bestiary":
        """A new bestiary that differs by these tables, written as in a file. A given reader keeps the faults."""
        own = reader or Reader(file)
        tables, rules, overlays = dict(own.tidied(tables, ())), self.rules, self.overlays
        if overlay := {table: tables.pop(table) for table in RULE_TABLES if table in tables}:
            try:
                rules, overlays = rules.overlaid(overlay, own.file), (*overlays, kept(overlay))
            except FileError as error:
                # The rest of the file would be blamed for naming what is faulty here.
                raise FileError(own.problems + error.problems) from None
        own.type_names, own.shipped = rules.type_names, shipped_data()
        under, readings = self._starting_point(tables, own.file)
        extended = Bestiary(overlay_entries(tables, under, own), rules, self.files, overlays, readings)
        own.check_references(rules.check_name)
        old, new = self.plain, extended.plain
        touched = {name for t in TABLES for name in old[t] | new[t] if old[t].get(name) != new[t].get(name)}
        removed = {name for table, name, raw in entries_in(tables, *TABLES) if raw is False and table != "creatures"}
        for name, entry in extended.data.creatures.items():
            gear = (entry.weapon, *entry.sidearms, *entry.spells, *entry.aids, *armour_names(entry.armour), *entry.pack)
            # The user's gear need not suit a creature of ours that happens to carry gear of that name.
            matters = removed if is_as_shipped(new, "creatures", name) else touched
            if name in touched or matters.intersection(gear):
                extended._check(name, entry, own, ("creatures", name))
        if reader is None:
            own.finish()
        return extended

    def _starting_point(self, tables: Mapping[str, Any], file: str) -> tuple[Plain, Readings]:
        """The entries that a file is laid over, and the way that each of its shipped names is read."""
        under, readings = {table: dict(entries) for table, entries in self.plain.items()}, dict(self.readings)
        weapons = {name for _, name, _ in entries_in(tables, "weapons")}
        for table, name, raw in entries_in(tables, *TABLES):
            if name in shipped_data()[table] and name in self.plain[table]:
                way = readings[file, table, name] = way_to_read(table, name, raw, self._is_ours(table, name))
                if way == ALONE:
                    under[table].pop(name, None)
            elif table == "spells" and raw is not False and name not in weapons and self._is_ours("weapons", name):
                # A creature's `weapon` would find our weapon before the user's spell.
                under["weapons"].pop(name, None)
                readings[file, table, name] = ALONE
        return under, readings

    def _is_ours(self, table: str, name: str) -> bool:
        return is_as_shipped(self.plain, table, name) and not is_named(self.readings, table, name)

    def under(self, rules: Rulebook) -> "Bestiary":
        """With exactly these rules, such as its own after a change."""
        return Bestiary(self.plain, rules, self.files, self.overlays, self.readings)

    def rebased(self, rules: PathLike | Rulebook) -> "Bestiary":
        """With another rulebook, and the statuses and types of its own files laid over that."""
        book = Rulebook.load(rules)
        for overlay in self.overlays:
            book = book.overlaid(tables_of(overlay, book), "the data files")
        return self.under(book)

    def __getitem__(self, name: str) -> Creature:
        if name not in self._made:
            name = self.kind(name)
            try:
                self._made.setdefault(name, Creature(name, self.data.creatures[name], self.data, self.rules))
            except ScatheError as error:
                raise ScatheError(f"{name} does not fit the rules {self.rules.name!r}: {error}") from None
        return self._made[name]

    def kind(self, name: str) -> str:
        """The name of the entry, from any spelling of it or of its plural."""
        name, creatures = tidy(name), self.data.creatures
        if name in creatures:
            return name
        for kind, entry in creatures.items():
            if name in (entry.plural or None, f"{kind}s", f"{kind}es", f"{kind[:-1]}ies", f"{kind[:-1]}ves"):
                return kind
        raise unknown("creature", name, creatures)

    def changed(self, name: str, changes: Mapping[str, Any]) -> Creature:
        """A creature with some fields replaced: `changed("troll", {"armour": "plate"})`."""
        reader = Reader(self.kind(name))
        creature = self.read_changes(reader.file, changes, reader, ())
        reader.finish()
        assert creature is not None
        return creature

    def read_changes(self, kind: str, changes: Mapping[str, Any], reader: Reader, path: Place) -> Creature | None:
        """`changed`, with any faults left in the reader."""
        if not changes:
            return self[kind]
        if any(str(key).strip().lower() == "like" for key in changes):
            reader.fault((*path, "like"), "belongs in a bestiary entry; name that creature instead")
        reader.type_names = self.rules.type_names
        plain = _entry_over(changes, self.plain["creatures"][kind], reader, path)
        return self._check(kind, from_plain(sized(plain, self.rules), CreatureEntry), reader, path)

    def arm(self, name: str) -> Arm:
        """A weapon or a harmful spell."""
        return Arm.of(tidy(name), find("weapon", name, self.data.arms))

    def _check(self, name: str, entry: CreatureEntry, reader: Reader, path: Place) -> Creature | None:
        data = self.data
        gear: dict[str, tuple[str, Any, Mapping[str, object]]] = {
            "weapon": ("weapon", {entry.weapon}.difference(NONE), data.arms),
            "sidearms": ("weapon", entry.sidearms, data.arms),
            "spells": ("spell", entry.spells, data.spells),
            "routine": ("weapon", {name for routine in entry.routines for name in routine}, data.arms),
            "aids": ("aid", entry.aids, data.aids),
        }
        for field, (what, names, known) in gear.items():
            for one in names:
                with reader.at(*path, field):
                    find(what, one, known)
        for field, names in (("armour", armour_names(entry.armour)), ("pack", entry.pack)):
            for one in names:
                with reader.at(*path, field):
                    piece(one, data.suits, self.rules)
        explained = reader.mentions(*path, "hp") or reader.mentions(*path, "like")
        if entry.hp is None and "object" not in entry.traits and not explained:
            reader.fault((*path, "hp"), "is missing; only something with the trait object can go without")
        # An unknown type is reported where it is written, not again for each creature that has it.
        reader.check_references(self.rules.check_name)
        reader.references.clear()
        if not reader.problems:
            with reader.at(*path):
                return Creature(name, entry, data, self.rules)
        return None

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and tidy(name) in self.data.creatures

    def __iter__(self) -> Iterator[str]:
        return iter(self.data.creatures)

    def __len__(self) -> int:
        return len(self.data.creatures)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bestiary) and (self.plain, self.rules) == (other.plain, other.rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return Bestiary, (self.plain, self.rules, self.files, self.overlays, self.readings)

    def __repr__(self) -> str:
        return f"<Bestiary of {len(self)}>"


@cache
def shipped_data() -> Plain:
    reader, tables = Reader("shipped data"), read_asset("gear.toml") | read_asset("bestiary.toml")
    plain = overlay_entries(tables, {table: {} for table in TABLES}, reader)
    reader.finish()
    return plain


def is_as_shipped(plain: Plain, table: str, name: str) -> bool:
    return name in plain[table] and plain[table][name] == shipped_data()[table].get(name)


def sized(entry: dict[str, Any], rules: Rulebook) -> dict[str, Any]:
    """A creature's fields in the size that these rules ask for."""
    return entry | entry["sizes"].get(rules.settings.sizes, {}) | {"sizes": {}} if "sizes" in entry else entry


def _in_use(plain: Plain, rules: Rulebook) -> Plain:
    """Creatures take their size, and a suit of ours gives way to a rulebook's kind of armour with its name."""
    kinds = rules.settings.armour.kinds
    hidden = {name for name in plain["suits"] if name in kinds and is_as_shipped(plain, "suits", name)}
    return plain | {
        "creatures": {name: sized(entry, rules) for name, entry in plain["creatures"].items()},
        "suits": {name: entry for name, entry in plain["suits"].items() if name not in hidden},
    }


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
        entries[name] = _entry_over(raw, under, reader, path)
    return plain | {"creatures": {name: entries[name] for name in order if name in entries}}


def _entry_over(raw: Any, base: dict[str, Any], reader: Reader, path: Place) -> dict[str, Any]:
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
    quiet.type_names = reader.type_names
    return _entry_over({key: given[key] for key in given if key in outdated}, size, quiet, ())
