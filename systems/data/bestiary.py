"""Creatures and their gear: the shipped ones, and users' files laid over them."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from scathe.components import FileError, ScatheError
from scathe.components.names import find, tidy, unknown
from scathe.systems.data.codec import from_plain
from scathe.systems.data.creature import NONE, Arm, Creature, armour_names, piece
from scathe.systems.data.files import PathLike, read_asset, read_toml
from scathe.systems.data.gear import MAX_ENTRIES, CreatureEntry, DataFile
from scathe.systems.data.reader import Path as Place
from scathe.systems.data.reader import Reader
from scathe.systems.data.rulebook import Rulebook

# The tables of a data file that a bestiary keeps, and those that go to its rulebook.
TABLES, RULE_TABLES = ("weapons", "spells", "aids", "suits", "creatures"), ("statuses", "types")
Plain = dict[str, dict[str, Any]]


class Bestiary(Mapping[str, Creature]):
    """Immutable. `Bestiary.load("mine.toml")["troll"].components()`.

    `plain` has the tables as they were written, and `data` has them as they are under `rules`.
    """

    def __init__(
        self, plain: Plain, rules: Rulebook, files: tuple[Path, ...] = (), overlays: tuple[Plain, ...] = ()
    ) -> None:
        self.plain, self.rules, self.files = plain, rules, files
        # The statuses and types of its files, which `rules` already has.
        self.overlays = overlays
        self.data: DataFile = from_plain(_in_use(plain, rules), DataFile)
        self._made: dict[str, Creature] = {}

    @classmethod
    def load(cls, *paths: PathLike, rules: PathLike | Rulebook = "standard", shipped: bool = True) -> "Bestiary":
        """Each file adds to, or changes, what came before it."""
        return cls(_shipped() if shipped else {table: {} for table in TABLES}, Rulebook.load(rules)).overlaid(*paths)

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
                rules, overlays = rules.overlaid(overlay, own.file), (*overlays, overlay)
            except FileError as error:
                # The rest of the file would be blamed for naming what is faulty here.
                raise FileError(own.problems + error.problems) from None
        own.type_names, own.fallbacks = rules.type_names, _shipped()
        extended = Bestiary(
            _overlay(tables, without_fallbacks(self.plain, tables, own), own), rules, self.files, overlays
        )
        own.check_references(rules.check_name)
        old, new = self.plain, extended.plain
        touched = {name for t in TABLES for name in old[t] | new[t] if old[t].get(name) != new[t].get(name)}
        for name, entry in extended.data.creatures.items():
            gear = (entry.weapon, *entry.sidearms, *entry.spells, *entry.aids, *armour_names(entry.armour), *entry.pack)
            # A fallback that the file has not asked for must not stop it from loading.
            if name in touched or (touched.intersection(gear) and not is_fallback(new, "creatures", name)):
                extended._check(name, entry, own, ("creatures", name))
        if reader is None:
            own.finish()
        return extended

    def under(self, rules: Rulebook) -> "Bestiary":
        """With exactly these rules, such as its own after a change."""
        return Bestiary(self.plain, rules, self.files, self.overlays)

    def rebased(self, rules: PathLike | Rulebook) -> "Bestiary":
        """With another rulebook, and the statuses and types of its own files laid over that."""
        book = Rulebook.load(rules)
        for overlay in self.overlays:
            book = book.overlaid(overlay, "the data files")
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
            "sidearms": ("weapon", entry.sidearms, data.weapons),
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
        return Bestiary, (self.plain, self.rules, self.files, self.overlays)

    def __repr__(self) -> str:
        return f"<Bestiary of {len(self)}>"


@cache
def _shipped() -> Plain:
    reader = Reader("shipped data")
    plain = _overlay(read_asset("gear.toml") | read_asset("bestiary.toml"), {table: {} for table in TABLES}, reader)
    plain = _overlay(read_asset("fallbacks.toml"), plain, reader)
    reader.finish()
    return plain


@cache
def _fallback_names() -> set[tuple[str, str]]:
    return {(table, tidy(name)) for table, entries in read_asset("fallbacks.toml").items() for name in entries}


def is_fallback(plain: Plain, table: str, name: str) -> bool:
    return (table, name) in _fallback_names() and plain[table].get(name) == _shipped()[table][name]


def sized(entry: dict[str, Any], rules: Rulebook) -> dict[str, Any]:
    """A creature's fields in the size that these rules ask for."""
    return entry | entry["sizes"].get(rules.settings.sizes, {}) | {"sizes": {}} if "sizes" in entry else entry


def _in_use(plain: Plain, rules: Rulebook) -> Plain:
    """Creatures take their size, and a fallback suit gives way to a kind of armour with its name."""
    kinds = rules.settings.armour.kinds
    hidden = {name for name in plain["suits"] if name in kinds and is_fallback(plain, "suits", name)}
    return plain | {
        "creatures": {name: sized(entry, rules) for name, entry in plain["creatures"].items()},
        "suits": {name: entry for name, entry in plain["suits"].items() if name not in hidden},
    }


def without_fallbacks(base: Plain, tables: Mapping[str, Any], reader: Reader) -> Plain:
    """Less the fallbacks that a file gives its own entries for. A weapon and a spell cannot share a name."""
    base = {table: dict(entries) for table, entries in base.items()}
    for table, entries in tables.items():
        for name, raw in reader.tidied(entries, (table,)) if isinstance(entries, Mapping) else ():
            for kin in ("weapons", "spells") if table in ("weapons", "spells") else (table,):
                if raw is not False and is_fallback(base, kin, name):
                    del base[kin][name]
                    if kin != table:
                        _drop_carriers(base, name)
    return base


def _drop_carriers(base: Plain, arm: str) -> None:
    """A fallback creature cannot stay once its weapon has become the user's spell, or the reverse."""
    for name, entry in list(base["creatures"].items()):
        if is_fallback(base, "creatures", name) and arm in (*entry.get("sidearms", ()), *entry.get("spells", ())):
            del base["creatures"][name]


def _overlay(tables: Mapping[str, Any], base: Plain, reader: Reader) -> Plain:
    fields = dict(reader.tidied(tables, ()))
    for table, raw in fields.items():
        if isinstance(raw, Mapping) and len(raw) > MAX_ENTRIES:
            reader.fault((table,), f"a file has at most {MAX_ENTRIES:,} of these")
            reader.finish()
    creatures = fields.pop("creatures") if isinstance(fields.get("creatures"), Mapping) else {}
    plain: Plain = reader.clean(fields, DataFile, (), base)
    entries = plain["creatures"] = dict(plain["creatures"])
    for name, raw in reader.tidied(creatures, ("creatures",)):
        path = ("creatures", name)
        if raw is False:
            if entries.pop(name, None) is None:
                reader.fault(path, unknown("entry to remove", name, entries))
            continue
        under, known = entries.get(name, {}), ChainMap(entries, dict(reader.fallbacks.get("creatures", {})))
        for key, like in raw.items() if isinstance(raw, Mapping) else ():
            if key.strip().lower() == "like":
                with reader.at(*path, "like"):
                    under = {} if tidy(like) in NONE else find("creature", like, known) | {"plural": ""}
        entries[name] = _entry_over(raw, under, reader, path)
    return plain


def _entry_over(raw: Any, base: dict[str, Any], reader: Reader, path: Place) -> dict[str, Any]:
    given = _by_field(raw)
    # A new weapon brings its own damage.
    if "weapon" in given:
        base = {key: value for key, value in base.items() if key != "damage"}
    if base.get("sizes"):
        base = base | {"sizes": {name: _size_over(given, name, size, reader) for name, size in base["sizes"].items()}}
    entry: dict[str, Any] = reader.clean(raw, CreatureEntry, path, base)
    return entry


def _size_over(given: dict[str, Any], name: str, size: dict[str, Any], reader: Reader) -> dict[str, Any]:
    """What an entry says holds in a size that it inherits too: `like` a troll, with `hp = 70`, has 70 in each."""
    own = _by_field(_by_field(given.get("sizes")).get(name.replace(" ", "_")))
    outdated = (size.keys() | ({"weapon"} if "damage" in size else set())) - own.keys()
    quiet = Reader("")  # the entry itself reports any fault
    quiet.type_names = reader.type_names
    return _entry_over({key: given[key] for key in given if key in outdated}, size, quiet, ())


def _by_field(raw: Any) -> dict[str, Any]:
    fields = Reader("").tidied(raw, ()) if isinstance(raw, Mapping) else []
    return {key.replace(" ", "_"): value for key, value in fields}
