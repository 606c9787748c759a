"""Creatures and their gear: the shipped ones, and users' files laid over them."""

import os
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from msgspec.structs import replace

from scathe.components import Action, FileError, Item, ScatheError
from scathe.components.errors import shown
from scathe.components.limits import several
from scathe.components.names import find, tidy, unknown
from scathe.systems.data.codec import from_plain, to_plain
from scathe.systems.data.creature import Creature
from scathe.systems.data.entries import SuitEntry
from scathe.systems.data.files import PathLike, is_sheet, read_bytes, read_toml
from scathe.systems.data.gear import CreatureEntry, DataFile, ItemEntry
from scathe.systems.data.innate import abilities_in
from scathe.systems.data.making import (
    ACTION_TABLES,
    action_of,
    armour_names,
    check_action,
    find_action,
    item_entry,
    item_of,
    piece,
    table_of,
)
from scathe.systems.data.overlays import kept, tables_of
from scathe.systems.data.own import MAX_OWN_FIELDS
from scathe.systems.data.reader import NONE, Reader, spelling
from scathe.systems.data.reader import Path as Place
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.rulebook_file import OVERLAY_TABLES
from scathe.systems.data.rulebook_file import RULE_TABLES as RULE_TABLES
from scathe.systems.data.shipped_names import ALONE, Readings, entries_in, is_named, way_to_read
from scathe.systems.data.spreadsheet import parse_sheet
from scathe.systems.data.tables import TABLES as TABLES
from scathe.systems.data.tables import Plain, entry_over, sized, typed
from scathe.systems.data.tables import is_as_shipped as is_as_shipped
from scathe.systems.data.tables import overlay_entries as overlay_entries
from scathe.systems.data.tables import shipped_data as shipped_data
from scathe.systems.data.uses import unknown_action, unknown_uses

if TYPE_CHECKING:
    from scathe.systems.combat.describing import Described, Kind, Subject, Wording

E = TypeVar("E")
# All that a data file may have at its top.
FILE_KEYS = ("own", *TABLES, *OVERLAY_TABLES)
# A file, or its tables.
Source = PathLike | Mapping[str, Any]


class Bestiary(Mapping[str, Creature]):
    """Immutable. `Bestiary.load("mine.toml")["troll"].components()`.

    `plain` has the tables as they were written, and `data` has them as they are under `rules`. The entries that it
    shares with an `earlier` one, which has the same sizes, are not read again.
    """

    def __init__(
        self,
        plain: Plain,
        rules: Rulebook,
        files: tuple[Path, ...] = (),
        overlays: tuple[Plain, ...] = (),
        readings: Readings | None = None,
        own: Iterable[str] = (),
        earlier: "Bestiary | None" = None,
    ) -> None:
        self.plain, self.rules, self.files = {table: plain.get(table, {}) for table in TABLES}, rules, files
        # The statuses, types, attributes and slots of its files, which `rules` already has.
        self.overlays = overlays
        # Of gear and creatures. Those of statuses and types are in `rules`.
        self.readings = readings or {}
        self.data: DataFile = typed(self.plain, rules, None if earlier is None else (earlier.plain, earlier.data))
        # The game's own fields: those that were declared, and any others that its entries have.
        entries = (entry for table in self.plain.values() for entry in table.values())
        self.own_fields = tuple(dict.fromkeys((*own, *(name for entry in entries for name in entry.get("own", ())))))
        self._made: dict[str, Creature] = {}

    @classmethod
    def load(
        cls, *sources: Source, rules: PathLike | Rulebook = "standard", shipped: bool = True, own: Iterable[str] = ()
    ) -> "Bestiary":
        """Each file, or dict of a file's tables, adds to or changes what came before it. `own` is as in a file."""
        declared = _own_names([own] if isinstance(own, str) else own)
        return cls(shipped_data() if shipped else {}, Rulebook.load(rules), own=declared).overlaid(*sources)

    def overlaid(self, *sources: Source) -> "Bestiary":
        bestiary = self
        for source in sources:
            if isinstance(source, Mapping):
                bestiary = bestiary.extend(source)
            else:
                bestiary = bestiary.extend(bestiary.read(source), str(source))
                bestiary.files += (Path(source).resolve(),)
        return bestiary

    def read(self, path: PathLike) -> dict[str, Any]:
        """The tables of a file that is to be laid over this bestiary, whose attributes a sheet may have as columns."""
        if not isinstance(path, str | os.PathLike):
            raise ScatheError(f"a bestiary is loaded from a path, or a dict of a file's tables, not {shown(path)}")
        if is_sheet(path):
            return parse_sheet(read_bytes(path), str(path), self.rules.settings.attributes, self.own_fields)
        return read_toml(path)

    @property
    def yours(self) -> list[str]:
        """The names of the creatures that the user's files define or change."""
        return self._yours_in("creatures")

    @property
    def your_items(self) -> list[str]:
        """Likewise those of items, weapons and suits, for `item`."""
        return self._yours_in("items", "weapons", "suits")

    @property
    def your_actions(self) -> list[str]:
        """Likewise those of spells and aids, for `action`."""
        return self._yours_in("spells", "aids")

    def _yours_in(self, *tables: str) -> list[str]:
        names = (name for table in tables for name in getattr(self.data, table) if not self.is_ours(table, name))
        return list(dict.fromkeys(names))

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], rules: Rulebook, file: str = "bestiary") -> "Bestiary":
        """The inverse of `plain`. A creature is checked against the rules when it is first used."""
        reader = Reader(file)
        cleaned = reader.clean(plain, DataFile, (), {table: {} for table in TABLES})
        reader.finish()
        return cls(cleaned, rules)

    def extend(self, tables: Mapping[str, Any], file: str = "bestiary", reader: Reader | None = None) -> "Bestiary":
        """A new bestiary that differs by these tables, written as in a file. A given reader keeps the faults."""
        faults = reader or Reader(file)
        tables, rules, overlays = dict(faults.tidied(tables, ())), self.rules, self.overlays
        if overlay := {table: tables.pop(table) for table in OVERLAY_TABLES if table in tables}:
            try:
                rules, overlays = rules.overlaid(overlay, faults.file), (*overlays, kept(overlay))
            except FileError as error:
                # The rest of the file would be blamed for naming what is faulty here.
                raise FileError(faults.problems + error.problems) from None
        own = self.own_fields
        with faults.at("own"):
            own += _own_names(tables.pop("own", ()))
        faults.type_names, faults.shipped, faults.own = rules.type_names, shipped_data(), _by_spelling(own)
        under, readings = self._starting_point(tables, faults.file)
        plain = overlay_entries(tables, under, faults)
        extended = Bestiary(plain, rules, self.files, overlays, readings, faults.own.values(), self)
        faults.check_references(rules.check_name)
        extended._check_changes(self.plain, tables, faults)
        extended._check_uses(self, faults)
        if reader is None:
            faults.finish()
        return extended

    def _check_changes(self, old: Plain, tables: Mapping[str, Any], reader: Reader) -> None:
        """Check each item and creature that a file's tables have changed, or whose gear they have."""
        new = self.plain
        touched = {name for t in TABLES for name in old[t] | new[t] if old[t].get(name) != new[t].get(name)}
        removed = {name for table, name, raw in entries_in(tables, *TABLES) if raw is False and table != "creatures"}
        for name, item in self.data.items.items():
            if touched.intersection((name, item.weapon, *armour_names(item.armour), *item.actions)):
                touched.add(name)
                self._check_item(name, item, reader)
        for name, entry in self.data.creatures.items():
            gear = (entry.weapon, *entry.sidearms, *entry.spells, *entry.aids, *entry.equipment, *entry.pack)
            # The user's gear need not suit a creature of ours that happens to carry gear of that name.
            matters = removed if is_as_shipped(new, "creatures", name) else touched
            if name in touched or matters.intersection((*gear, *armour_names(entry.armour))):
                self._check(name, entry, reader, ("creatures", name))

    def _check_uses(self, before: "Bestiary", reader: Reader) -> None:
        """A file answers for its own. A rulebook comes before any gear, so its `use` may await a later file."""
        if found := unknown_uses(self.data, self.rules):
            earlier = set(unknown_uses(before.data, before.rules))
            for place, name in found:
                if (place, name) not in earlier:
                    reader.fault((place,), unknown_action(name, self.data))

    def _check_item(self, name: str, entry: ItemEntry, reader: Reader) -> None:
        if entry.weapon not in NONE:
            with reader.at("items", name, "weapon"):
                find("weapon", entry.weapon, self.data.arms)
        for one in armour_names(entry.armour):
            with reader.at("items", name, "armour"):
                piece(one, self.data.suits, self.rules)
        for one in entry.actions:
            with reader.at("items", name, "actions"):
                table_of("action", one, self.data, ACTION_TABLES)
        if not reader.problems:
            with reader.at("items", name):
                item_of(name, entry, self.data, self.rules)

    def _starting_point(self, tables: Mapping[str, Any], file: str) -> tuple[Plain, Readings]:
        """The entries that a file is laid over, and the way that each of its shipped names is read."""
        under, readings = {table: dict(entries) for table, entries in self.plain.items()}, dict(self.readings)
        weapons = {name for _, name, _ in entries_in(tables, "weapons")}
        for table, name, raw in entries_in(tables, *TABLES):
            if name in shipped_data()[table] and name in self.plain[table]:
                way = readings[file, table, name] = way_to_read(table, name, raw, self.is_ours(table, name))
                if way == ALONE:
                    under[table].pop(name, None)
            elif table == "spells" and raw is not False and name not in weapons and self.is_ours("weapons", name):
                # A creature's `weapon` would find our weapon before the user's spell.
                under["weapons"].pop(name, None)
                readings[file, table, name] = ALONE
        return under, readings

    def is_ours(self, table: str, name: str) -> bool:
        """Whether an entry is a shipped one that no file of the user's has touched."""
        return is_as_shipped(self.plain, table, name) and not is_named(self.readings, table, name)

    def under(self, rules: Rulebook) -> "Bestiary":
        """With exactly these rules, such as its own after a change."""
        return Bestiary(self.plain, rules, self.files, self.overlays, self.readings, self.own_fields)

    def rebased(self, rules: PathLike | Rulebook) -> "Bestiary":
        """With another rulebook, and the statuses, types, attributes and slots of its own files laid over that."""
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
        reader.type_names, reader.own = self.rules.type_names, _by_spelling(self.own_fields)
        plain = entry_over(changes, self.plain["creatures"][kind], reader, path)
        return self._check(kind, from_plain(sized(plain, self.rules), CreatureEntry), reader, path)

    def action(self, name: str, /, **changes: Any) -> Action:
        """A weapon, a spell or an aid, for `Combat.use` or `learn`. The changes are written like its entry's fields."""
        name = tidy(name, "action")
        if not changes:
            return check_action(find_action(name, self.data), self.rules)
        entry = getattr(self.data, table_of("action", name, self.data, ACTION_TABLES))[name]
        called = _new_name(changes, name)
        if "name" in changes and "name" in entry.__struct_fields__:
            entry = replace(entry, name=called)
        return check_action(action_of(tidy(called), self._changed(name, entry, _without_name(changes))), self.rules)

    def item(self, name: str, /, **changes: Any) -> Item:
        """A fresh item, weapon, suit or kind of armour: `item("sword", name="+1 sword", enhancement=1)`.

        The changes are written like the fields of its entry, or of the weapon or the suit that it is.
        """
        name, data = tidy(name, "item"), self.data
        entry, called = item_entry(name, data, self.rules), _new_name(changes, name)
        if changes:
            entry, data = self._changed_item(name, called, entry, _without_name(changes))
        return item_of(called, entry, data, self.rules)

    def describe(self, name: "Described", *, kind: "Kind | None" = None, wording: "Wording | None" = None) -> str:
        """What a status, an ability, a piece of gear or a wound to a body part does, in sentences for a player."""
        return self._no_one.describe(name, kind, wording)

    @cached_property
    def _no_one(self) -> "Subject":
        # A description says what the engine makes of the data, and the engine imports this module.
        from scathe.systems.combat.describing import Subject

        return Subject.no_one(self)

    @cached_property
    def abilities(self) -> frozenset[str]:
        """The statuses that are described as abilities, with no time."""
        return abilities_in(self.data, self.rules, self.overlays)

    def _changed_item(
        self, name: str, called: str, entry: ItemEntry, changes: dict[str, Any]
    ) -> tuple[ItemEntry, DataFile]:
        """The item's entry with these changes, and data in which its weapon or suit has those that are meant for it."""
        data, inner = self.data, cast(Any, None)
        if entry.weapon not in NONE:
            field, inner = "weapon", data.arms[entry.weapon]
        elif isinstance(entry.armour, str) and entry.armour not in NONE:
            field, inner = "armour", data.suits.get(entry.armour) or SuitEntry(kind=entry.armour)
        if inner is None:
            return self._changed(name, entry, changes), data
        # Where both have a field, such as `damage`, it is that of the entry that was named.
        is_listed = entry is data.items.get(name)
        its = set(inner.__struct_fields__) - set(ItemEntry.__struct_fields__ if is_listed else ["own"])
        inner = self._changed(name, inner, {key: value for key, value in changes.items() if key in its})
        key = getattr(entry, field)
        if field == "weapon" and called != name:
            key, inner = tidy(called), replace(inner, name=called) if hasattr(inner, "name") else inner
        table = "weapons" if field == "weapon" else "suits"
        data = replace(data, **{table: ChainMap({key: inner}, getattr(data, table))})
        rest = {key: value for key, value in changes.items() if key not in its}
        return self._changed(name, replace(entry, **{field: key}), rest), data

    def _changed(self, name: str, entry: E, changes: Mapping[str, Any]) -> E:
        reader = Reader(name)
        reader.type_names, reader.own = self.rules.type_names, _by_spelling(self.own_fields)
        changed = reader.read(changes, type(entry), to_plain(entry))
        reader.check_references(self.rules.check_name)
        reader.finish()
        return changed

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
        for one in entry.equipment:
            with reader.at(*path, "equipment"):
                item_entry(one, data, self.rules)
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
        return Bestiary, (self.plain, self.rules, self.files, self.overlays, self.readings, self.own_fields)

    def __deepcopy__(self, memo: object) -> "Bestiary":
        return self

    def __repr__(self) -> str:
        return f"<Bestiary of {len(self)}>"


def _own_names(names: object) -> tuple[str, ...]:
    declared = tuple(name.strip() for name in several(names, str, "the game's own fields", '["glyph", "xp"]'))
    if len(declared) > MAX_OWN_FIELDS or isinstance(names, Mapping):
        raise ScatheError(f"the game's own fields are a list of at most {MAX_OWN_FIELDS:,} names")
    for name in declared:
        if tidy(name, "field") in ("", "own", "like"):
            raise ScatheError(f"{shown(name)} cannot name a field of the game's own")
    return declared


def _by_spelling(own: Sequence[str]) -> dict[str, str]:
    """Where a field was declared in two spellings, the first counts."""
    found: dict[str, str] = {}
    for name in own:
        found.setdefault(spelling(name), name)
    return found


def _new_name(changes: Mapping[str, Any], name: str) -> str:
    called: str = changes.get("name", name)
    if not tidy(called):
        raise ScatheError(f"{shown(called)} cannot be a name")
    return called.strip()


def _without_name(changes: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in changes.items() if key != "name"}
