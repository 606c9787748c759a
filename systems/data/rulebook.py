"""A rulebook: loaded, laid over the one it extends, checked, and prepared for look-up."""

import os
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from scathe.components import (
    Abilities,
    Armour,
    Body,
    Burning,
    Chilled,
    Conditions,
    Damage,
    Effect,
    FileError,
    Injury,
    Modifier,
    Modifiers,
    Piece,
    Resistance,
    ScatheError,
    Trigger,
    Wound,
)
from scathe.components.armour import Cover
from scathe.components.damage import Part, writable
from scathe.components.decimals import Amount, exact
from scathe.components.errors import shown
from scathe.components.limits import MAX_EXTENDS, MAX_STACKS, whole
from scathe.components.names import choose, find, tidy, unknown
from scathe.components.resistance import as_resistance
from scathe.systems.data import fallbacks
from scathe.systems.data.codec import to_plain
from scathe.systems.data.files import PathLike, read_asset, read_toml
from scathe.systems.data.reader import Reader, like_of, references
from scathe.systems.data.settings import PartEntry, Settings, StatusEntry, TypeEntry
from scathe.systems.data.shipped_names import ALONE, CHANGES_OURS, Readings, entries_in, is_named, way_to_read

BUILT_IN = ("standard", "classic", "chained", "larp", "elemental", "plain", "small", "roguelike", "d20", "action")
# The tables of a rulebook that a data file may have too.
RULE_TABLES = ("statuses", "types")
# These statuses are kept in components of their own, so every rulebook defines them.
_OWN_COMPONENTS: dict[str, type[Any]] = {Burning.name: Burning, Chilled.name: Chilled, Injury.name: Wound}
# The numbers that stacks multiply, and the rest.
_ADDED = ("to_hit", "dodge", "guard", "save", "speed", "damage", "damage_percent", "reduction", "absorbs")
NUMBERS = (*_ADDED, "resistance", "advantage", "exposed")
MAX_SETTINGS = 20_000


class Bonus(Modifier, kw_only=True):
    """Numbers that a rule, a status or an injury gives. They come from checked data, so nothing is checked again."""

    # The rule that an explanation credits.
    rule: str = ""
    rooted: bool = False
    bypassed_by: tuple[str, ...] = ()
    # Each with the name of its status.
    triggers: tuple[tuple[str, Trigger], ...] = ()

    def __post_init__(self) -> None:
        pass


class DamageType(Struct, frozen=True, eq=False):
    """A type under one rulebook: `rules` has only those that are switched on."""

    name: str
    entry: TypeEntry
    rules: frozenset[str]
    passes_armour: bool


class Status:
    """A status under one rulebook. `component` is the class that holds its timers."""

    def __init__(self, name: str, entry: StatusEntry, settings: Settings) -> None:
        self.name, self.entry, self.component = name, entry, _OWN_COMPONENTS.get(name, Conditions)
        self.each_turn = tuple(trigger for trigger in entry.triggers if trigger.when == "turn")
        self.deals_damage = bool(entry.tick) or any(trigger.damage for trigger in self.each_turn)
        self.has_turns = bool(entry.tick or self.each_turn) or entry.save_ends is not None
        self._numbers: dict[int, Bonus] = {}
        if self.component is Chilled:
            self.entry = replace(entry, stacks=settings.chill.most, fades=True)
            most = settings.chill.most
            self._numbers[most] = replace(self.numbers(most), name="frozen", helpless=True)
        elif self.component is not Conditions:
            self.entry = replace(entry, stacks=1, fades=False)

    def numbers(self, stacks: int = 1) -> Bonus:
        """What it does to its holder."""
        if stacks not in self._numbers:
            most = self.entry.stacks
            self._numbers[stacks] = self.numbers(most) if stacks > most else _bonus(self.name, self.entry, stacks)
        return self._numbers[stacks]


class AbilitySet(Struct, frozen=True):
    """Some abilities taken together, so that a hit need not go through those that have only triggers."""

    numbers: tuple[Bonus, ...]
    has_turns: bool


class BodyPart(Struct, frozen=True, eq=False):
    """`numbers` is what each injury level does."""

    name: str
    entry: PartEntry
    numbers: Bonus


class Rulebook:
    """Immutable. `Rulebook.load("larp")`, `Rulebook.load("mine.toml")`, or `.extend(ignite={"per": 5})` on either."""

    def __init__(self, settings: Settings, files: tuple[Path, ...] = ()) -> None:
        self.settings = settings
        self.files = files
        self.readings: Readings = {}
        self.name = settings.name
        self.on = settings.rules
        self._units: int = 10**settings.decimals
        types, self.type_names = fallbacks.types_of(settings)
        self.types = {
            name: DamageType(name, e, frozenset(r for r in e.rules if getattr(self.on, r)), _passes(settings, name, e))
            for name, e in types.items()
        }
        self._types = {spelling: self.types[name] for spelling, name in self.type_names.items()}
        self.statuses = {
            name: Status(name, e, settings) for name, e in fallbacks.statuses_of(settings, self._types).items()
        }
        self._statuses = {also: status for status in self.statuses.values() for also in status.entry.also}
        self._statuses |= self.statuses
        self.all_parts = {name: _part(name, entry) for name, entry in settings.parts.items()}
        self.parts = {name: part for name, part in self.all_parts.items() if part.entry.usual}
        self.part_faces = tuple(part.name for part in self.parts.values() for _ in range(part.entry.faces))
        self._sort_components()
        self.prevented_by: dict[Status, list[Status]] = {}
        for status in self.statuses.values():
            for prevented in filter(None, map(self._statuses.get, status.entry.prevents)):
                self.prevented_by.setdefault(prevented, []).append(status)
        # The faces of the body part die at which the part starts to matter differently to a defender.
        entries = [self.parts[name].entry for name in self.part_faces]
        looks = [replace(entry, to_hit=0, speed=0) for entry in entries]
        self.part_cuts = tuple(face + 1 for face in range(1, len(looks)) if looks[face] != looks[face - 1])
        # Worked out once for each rulebook: the plans of the usual steps, and the texts whose names are known good.
        self.plans: dict[tuple[str, int], Any] = {}
        self.checked: set[str] = set()
        self.abilities = lru_cache(maxsize=1024)(self._abilities)

    def _sort_components(self) -> None:
        """Work out which components can give numbers under these rules, so that a hit looks at no others."""
        given: dict[type[Any], list[Bonus]] = {kind: [] for kind in (Burning, Chilled, Wound)}
        for status in self.statuses.values():
            if status.component in given and status.numbers(MAX_STACKS) != Bonus(name=status.name):
                given[status.component].append(status.numbers())
        self.bleeding_has_numbers = bool(given[Wound])
        given[Wound] += (part.numbers for part in self.all_parts.values())
        defend = [
            kind
            for kind, all in given.items()
            if any(n.resistance or n.reduction or n.absorbs or n.triggers for n in all)
        ]
        # Those that matter only to rolls and speed, and those that every hit on their holder has to know of.
        self.hindrances_from = tuple(kind for kind, all in given.items() if all and kind not in defend)
        self.defences_from: tuple[type[Any], ...] = (*defend, Conditions, Modifiers, Abilities)
        self.numbers_from: tuple[type[Any], ...] = (*self.hindrances_from, *self.defences_from, Armour)

    @classmethod
    def load(cls, source: "PathLike | Rulebook" = "standard") -> "Rulebook":
        """A built-in rulebook by name, or a TOML file."""
        return source if isinstance(source, Rulebook) else _load(source, Path(), ())

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], file: str = "rulebook") -> "Rulebook":
        """The inverse of `plain`."""
        return _build(plain, None, Reader(file))

    def plain(self) -> dict[str, Any]:
        """Every setting, as data that JSON can hold."""
        plain: dict[str, Any] = to_plain(self.settings)
        return plain

    def overlaid(self, tables: Mapping[str, Any], file: str, *, is_data: bool = True) -> "Rulebook":
        """With the statuses and types of a data file, or else with the differences that a rulebook lists."""
        return _laid_over(tables, self, Reader(file), self.files, is_data=is_data)

    def extend(self, changes: Mapping[str, Any] | None = None, /, **more: Any) -> "Rulebook":
        """A new rulebook that differs by these tables, written as in a file."""
        if not isinstance(changes, Mapping | None):
            raise ScatheError(f"a rulebook is extended by tables, as in ignite={{'per': 5}}, not {shown(changes)}")
        raw = {**(changes or {}), **more}
        if any(str(key).strip().lower() == "extends" for key in raw):
            raise ScatheError("in Python, name the base like this: Rulebook.load('larp').extend(...)")
        return self.overlaid(raw, "rulebook", is_data=False)

    def damage_type(self, name: str) -> DamageType:
        return find("damage type", name, self._types)

    def counts_as(self, kind: DamageType, part: Part) -> DamageType:
        """The type that this one stands in for, or itself."""
        other = part.counts_as or kind.entry.counts_as
        return self.damage_type(other) if other and self.on.counts_as else kind

    def status(self, name: str) -> Status:
        return (
            self._statuses[name]
            if type(name) is str and name in self._statuses
            else find("status", name, self._statuses)
        )

    def _abilities(self, names: tuple[str, ...]) -> AbilitySet:
        statuses = dict.fromkeys(map(self.status, names))
        numbers = [replace(status.numbers(), triggers=()) for status in statuses]
        numbers = [one for one in numbers if one != Bonus(name=one.name)]
        triggers = tuple(pair for status in statuses for pair in status.numbers().triggers)
        return AbilitySet((*numbers, Bonus(name="abilities", triggers=triggers)), any(s.has_turns for s in statuses))

    def find_status(self, name: str) -> Status | None:
        return self._statuses.get(name)

    def part(self, name: str) -> BodyPart:
        return find("body part", name, self.all_parts)

    def parts_of(self, body: Body | None) -> dict[str, BodyPart]:
        """A part that these rules do not list has no numbers, and is connected to all the others."""
        if body is None:
            return self.parts
        return {name: self.all_parts.get(name) or _part(name, PartEntry(connected=tuple(body))) for name in body}

    def kind(self, name: str) -> str:
        return choose("kind of armour", name, self.settings.armour.kinds)

    def check_name(self, what: str, name: str) -> None:
        {"type": self.damage_type, "status": self.status, "part": self.part, "kind": self.kind}[what](name)

    def check(self, value: Damage | Resistance) -> None:
        """Raise if it names a type or a status that this rulebook lacks."""
        if value.text not in self.checked:
            for what, name in references(value):
                self.check_name(what, name)
            if len(self.checked) > 10_000:
                self.checked.clear()
            self.checked.add(value.text)

    def check_effect(self, effect: Effect) -> None:
        for name in filter(None, (effect.status, effect.cure)):
            self.status(name)
        for name in effect.types:
            self.damage_type(name)
        if effect.damage is not None:
            self.check(effect.damage)

    # Amounts are kept to the rulebook's decimals. A unit is one of the last place.

    def fit(self, amount: float) -> Amount:
        """Round an amount to the decimals that these rules keep. Rules that keep none refuse a fraction."""
        if type(amount) is int:
            return amount
        if not self.settings.decimals:
            self.check_decimals(amount)
        return exact(round(amount, self.settings.decimals))

    def check_decimals(self, amount: float) -> None:
        """Raise if these rules could not keep the amount as it is written."""
        if round(written := exact(amount), self.settings.decimals) != written:
            kept = f"the {self.settings.decimals} that the rulebook {self.name!r} keeps"
            raise ScatheError(
                f"{written} has more decimals than {kept}; raise the setting `decimals`, as `action` does"
            )

    def units(self, amount: Amount) -> int:
        return round(amount * self._units)

    def from_units(self, units: int) -> Amount:
        return exact(units / self._units) if self.settings.decimals else units

    def portion(self, amount: Amount, top: Amount, bottom: Amount = 100) -> Amount:
        """So many hundredths of an amount, or so many out of `bottom`, rounded down."""
        if not self.settings.decimals:
            return int(amount * top // bottom)
        return self.from_units(int(self.units(amount) * self.units(top) // self.units(bottom)))

    def split(self, amount: Amount, ways: int) -> list[Amount]:
        """Equal shares. What is left over goes to the first ones."""
        each, odd = divmod(self.units(amount), ways)
        return [self.from_units(each + (place < odd)) for place in range(ways)]

    def piece(
        self,
        kind: str,
        *,
        covers: Cover = "body",
        magical: bool = False,
        durability: float | None = None,
        flammability: int | None = None,
        resistance: Resistance | Mapping[str, int] | None = None,
        points: float | None = None,
        **numbers: Any,
    ) -> Piece:
        """A fresh piece of armour of one kind. It may have its own `points`, and any of a modifier's numbers."""
        for name in numbers:
            choose("option for a piece", name, NUMBERS)
        kind = self.kind(kind)
        entry = self.settings.armour.kinds[kind]
        cover: Any = choose("piece of armour", covers, get_args(Cover))
        if (resists := as_resistance(resistance)) is not None:
            self.check(resists)
        return Piece(
            points=entry.points if points is None else points,
            max_points=entry.points if points is None else points,
            grade=entry.points if entry.grade is None else entry.grade,
            kind=kind,
            covers=cover if self.on.layers else "body",
            metal=entry.metal,
            magical=bool(magical),
            flammability=entry.flammability if flammability is None else whole(flammability, "flammability"),
            resistance=resists,
            durability=durability,
            joins=tuple((other, max(0, int(both - entry.points))) for other, both in entry.together.items()),
            numbers=Modifier(name=kind, **numbers) if any(numbers.values()) else None,
        )

    def armour(self, *kinds: str, covers: Cover = "body", **options: Any) -> Armour:
        """An Armour component wearing a fresh piece of each kind. The options are those of `piece`."""
        return Armour(pieces=[self.piece(kind, covers=covers, **options) for kind in kinds])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rulebook) and (self.settings, self.part_faces) == (other.settings, other.part_faces)

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rulebook.from_plain, (self.plain(),), {"files": self.files, "readings": self.readings}

    def __deepcopy__(self, memo: object) -> "Rulebook":
        return self

    def __repr__(self) -> str:
        return f"<Rulebook {self.name}>"


def _passes(settings: Settings, name: str, entry: TypeEntry) -> bool:
    passed_by = settings.armour.passed_by
    if isinstance(passed_by, tuple):
        return any(spelling in passed_by for spelling in (name, *entry.also))
    return {"marked": entry.passes_armour, "nonphysical": not entry.physical, "none": False}[passed_by]


def _part(name: str, entry: PartEntry) -> BodyPart:
    return BodyPart(name, entry, _bonus(f"{name} injury", entry))


def _bonus(name: str, entry: StatusEntry | PartEntry, stacks: int = 1) -> Bonus:
    numbers = {key: getattr(entry, key) for key in NUMBERS}
    for key in _ADDED:
        value = numbers[key]
        numbers[key] = Damage.parse(value).times(stacks).text if isinstance(value, str) else exact(value * stacks)
    if isinstance(entry, PartEntry):
        return Bonus(name=name, **numbers)
    bypassed_by = (entry.bypassed_by,) if isinstance(entry.bypassed_by, str) else entry.bypassed_by
    numbers |= {"helpless": entry.helpless, "rooted": entry.rooted}
    numbers["triggers"] = tuple((name, trigger) for trigger in entry.triggers)
    return Bonus(name=name, bypassed_by=bypassed_by, **numbers)


@cache
def _built_in(name: str) -> Rulebook:
    raw = read_asset("rulebooks", f"{name}.toml")
    base = _built_in(raw["extends"]).plain() if "extends" in raw else None
    return _build(raw, base, Reader(f"{name}.toml"))


def _load(source: PathLike, folder: Path, children: tuple[Path, ...]) -> Rulebook:
    if not isinstance(source, str | os.PathLike):
        raise ScatheError(f"rules are a built-in name, a path or a Rulebook, not {shown(source)}")
    if isinstance(source, str):
        source = source.strip()
        if source.lower() in BUILT_IN:
            return _built_in(source.lower())
        if not os.path.isfile(folder / source) and not set(source) & set("./\\"):
            raise unknown("rulebook", tidy(source), BUILT_IN)
    path = folder / source
    raw = read_toml(path)
    if path.resolve() in children:
        raise FileError([f"{path}: extends: goes round in a circle"])
    if len(children) >= MAX_EXTENDS:
        raise FileError([f"{path}: extends: goes through more than {MAX_EXTENDS} files"])
    reader = Reader(str(path))
    base = _built_in("standard")
    fields = {key.strip().lower(): value for key, value in raw.items()}
    with reader.at("extends"):
        base = _load(fields.get("extends", "standard"), path.parent, (*children, path.resolve()))
    named = raw if "name" in fields else {"name": path.stem, **raw}
    return _laid_over(named, base, reader, (*base.files, path.resolve()))


def _laid_over(
    raw: Mapping[str, Any], base: Rulebook, reader: Reader, files: tuple[Path, ...], *, is_data: bool = False
) -> Rulebook:
    """A user's rulebook, or the statuses and types of a data file."""
    reader.shipped, reader.type_names = fallbacks.shipped().plain, base.type_names
    under, readings = _starting_point(raw, base, reader.file, is_data)
    rules = _build(raw, under, reader)
    rules.files, rules.readings = files, readings
    return rules


def _build(raw: Mapping[str, Any], under: dict[str, Any] | None, reader: Reader) -> Rulebook:
    _check_size(raw, reader.file)
    plain = to_plain(reader.read(raw, Settings, under))
    _check_size(plain, reader.file)
    # Read the whole again, since what was inherited may name an entry that this file removes.
    rules = Rulebook(reader.read(plain | {"extends": ""}, Settings))
    reader.check_references(rules.check_name)
    _check_whole(rules.settings, reader)
    reader.finish()
    return rules


def _starting_point(
    raw: Mapping[str, Any], base: Rulebook, file: str, is_data: bool
) -> tuple[dict[str, Any], Readings]:
    """The settings that a file is laid over, and the way that each of its shipped names is read."""
    plain, readings = base.plain(), dict(base.readings)
    listed = {table: fallbacks.spellings(getattr(base.settings, table)) for table in RULE_TABLES}
    for table, written, entry in entries_in(raw, *RULE_TABLES):
        name = listed[table].get(written, written)
        if name not in getattr(base, table) or name not in getattr(_built_in("standard"), table):
            continue
        is_listed, is_ours = name in listed[table], _is_ours(base, table, name)
        # A rulebook lists its differences from the one that it extends, so there it takes `like` to stand alone.
        is_difference = is_listed and not is_data and entry is not False and like_of(entry) is None
        way = way_to_read(table, written, {} if is_difference else entry, is_ours)
        if way == CHANGES_OURS and not is_listed:
            plain[table][name] = fallbacks.shipped().plain[table][name]
        elif way == ALONE and is_listed and is_data:
            also = plain[table][name]["also"]
            if written == name:
                # Damage such as `inflicts poison` goes on finding it by its other names.
                plain[table][name] = {"also": also}
            else:
                plain[table][name]["also"] = [other for other in also if other != written]
        readings[file, table, written if way == ALONE and is_data else name] = way
    return plain, readings


def _is_ours(rules: Rulebook, table: str, name: str) -> bool:
    """Whether the user has left this status or type as it is in a built-in rulebook."""
    if is_named(rules.readings, table, name):
        return False
    if (entry := getattr(rules.settings, table).get(name)) is None:
        return True
    # A stored rulebook has no readings, so only its entries can tell.
    shipped = (getattr(_built_in(book).settings, table).get(name) for book in BUILT_IN)
    return any(ours and replace(ours, also=entry.also) == entry for ours in shipped)


def _check_size(tables: Mapping[str, Any], file: str) -> None:
    found: list[Any] = [tables]
    for value in found:
        if isinstance(value, Mapping | list | tuple):
            found += value.values() if isinstance(value, Mapping) else value
        if len(found) > MAX_SETTINGS:
            raise FileError([f"{file}: has over {MAX_SETTINGS:,} settings, counting inherited ones and defaults"])


def _check_whole(settings: Settings, reader: Reader) -> None:
    tables: dict[str, Mapping[str, TypeEntry | StatusEntry]] = {"types": settings.types, "statuses": settings.statuses}
    for table, entries in tables.items():
        taken = set(entries)
        for name, entry in entries.items():
            with reader.at(table, name):
                for spelling in (name, *entry.also):
                    writable(spelling, "name")
            for also in entry.also:
                if also in taken:
                    reader.fault((table, name, "also"), f"{also!r} already names something")
                taken.add(also)
    for name in _OWN_COMPONENTS:
        if name not in settings.statuses:
            reader.fault(("statuses", name), "cannot be removed; switch its rule off instead")
    if settings.chill.thaws_to >= settings.chill.most:
        reader.fault(("chill", "thaws_to"), f"must be below chill.most, which is {settings.chill.most}")
    needed = {
        "might.hands": settings.might.hands,
        "knockdown.status": settings.knockdown.status,
        "weapon_size.type": settings.weapon_size.type,
        "falling.type": settings.falling.type,
        "psionic.status": settings.psionic.status,
        "poison.status": settings.poison.status,
        "falling.bones": all(bone.part for bone in settings.falling.bones),
    }
    for place, given in needed.items():
        if not given:
            reader.fault((place,), "cannot be empty")
