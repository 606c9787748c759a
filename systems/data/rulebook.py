"""A rulebook: loaded, laid over the one it extends, checked, and prepared for look-up."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from scathe.components import (
    Armour,
    Burning,
    Chilled,
    Conditions,
    Damage,
    Effect,
    FileError,
    Injury,
    Modifier,
    Piece,
    Resistance,
    ScatheError,
    Wound,
)
from scathe.components.armour import Cover
from scathe.components.damage import Part, writable
from scathe.components.errors import shown
from scathe.components.limits import MAX_EXTENDS, whole
from scathe.components.names import choose, find, tidy, unknown
from scathe.components.resistance import as_resistance
from scathe.systems.data.codec import to_plain
from scathe.systems.data.files import PathLike, read_asset, read_toml
from scathe.systems.data.reader import Reader, references
from scathe.systems.data.settings import PartEntry, Settings, StatusEntry, TypeEntry

BUILT_IN = ("standard", "classic", "chained", "larp", "elemental", "plain", "small")
# These statuses are kept in components of their own, so every rulebook defines them.
_OWN_COMPONENTS: dict[str, type[Any]] = {Burning.name: Burning, Chilled.name: Chilled, Injury.name: Wound}
_NUMBERS = ("to_hit", "dodge", "guard", "save", "speed")
MAX_SETTINGS = 20_000


class Bonus(Modifier, kw_only=True):
    """Numbers that a rule, a status or an injury gives. They come from checked data, so nothing is checked again."""

    rule: str = ""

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
        self._numbers: dict[int, Bonus] = {}
        if self.component is Chilled:
            self.entry = replace(entry, stacks=settings.chill.most, fades=True)
            most = settings.chill.most
            self._numbers[most] = replace(self.numbers(most), name="frozen", helpless=True)
        elif self.component is not Conditions:
            self.entry = replace(entry, stacks=1, fades=False)

    def numbers(self, stacks: int = 1) -> Bonus:
        """What it does to its holder."""
        stacks = min(stacks, self.entry.stacks)
        if stacks not in self._numbers:
            self._numbers[stacks] = _bonus(self.name, self.entry, stacks)
        return self._numbers[stacks]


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
        self.name = settings.name
        self.on = settings.rules
        self._types = {
            spelling: DamageType(name, entry, frozenset(r for r in entry.rules if getattr(self.on, r)), passes)
            for name, entry in settings.types.items()
            for passes in [_passes(settings, name, entry)]
            for spelling in (name, *entry.also)
        }
        self.statuses = {name: Status(name, e, settings) for name, e in settings.statuses.items()}
        self._statuses = {also: status for status in self.statuses.values() for also in status.entry.also}
        self._statuses |= self.statuses
        self.types = {name: self._types[name] for name in settings.types}
        self.type_names = {spelling: kind.name for spelling, kind in self._types.items()}
        self.parts = {name: BodyPart(name, e, _bonus(f"{name} injury", e)) for name, e in settings.parts.items()}
        self.part_faces = tuple(part.name for part in self.parts.values() for _ in range(part.entry.faces))
        # Hits look only at the components whose statuses can change a number.
        giving = (status for status in self.statuses.values() if status.numbers() != Bonus(name=status.name))
        kinds: tuple[type[Any], ...] = (Chilled, *(status.component for status in giving), Conditions)
        self.components_with_numbers = tuple(dict.fromkeys(kinds))
        self.prevented_by: dict[Status, list[Status]] = {}
        for status in self.statuses.values():
            for prevented in filter(None, map(self._statuses.get, status.entry.prevents)):
                self.prevented_by.setdefault(prevented, []).append(status)
        # The faces of the body part die at which the part starts to matter differently to a defender.
        entries = [self.parts[name].entry for name in self.part_faces]
        looks = [(entry.dodge, entry.guard, entry.save, entry.connected, entry.faces) for entry in entries]
        self.part_cuts = tuple(face + 1 for face in range(1, len(looks)) if looks[face] != looks[face - 1])
        # Worked out once for each rulebook: the plans of the usual steps, and the texts whose names are known good.
        self.plans: dict[tuple[str, int], Any] = {}
        self.checked: set[str] = set()

    @classmethod
    def load(cls, source: "PathLike | Rulebook" = "standard") -> "Rulebook":
        """A built-in rulebook by name, or a TOML file."""
        return source if isinstance(source, Rulebook) else _load(source, Path(), ())

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], file: str = "rulebook") -> "Rulebook":
        """The inverse of `plain`."""
        return _build(plain, None, file)

    def plain(self) -> dict[str, Any]:
        """Every setting, as data that JSON can hold."""
        plain: dict[str, Any] = to_plain(self.settings)
        return plain

    def extend(self, changes: Mapping[str, Any] | None = None, /, **more: Any) -> "Rulebook":
        """A new rulebook that differs by these tables, written as in a file."""
        if not isinstance(changes, Mapping | None):
            raise ScatheError(f"a rulebook is extended by tables, as in ignite={{'per': 5}}, not {shown(changes)}")
        raw = {**(changes or {}), **more}
        if any(str(key).strip().lower() == "extends" for key in raw):
            raise ScatheError("in Python, name the base like this: Rulebook.load('larp').extend(...)")
        return _build(raw, self, "rulebook", self.files)

    def damage_type(self, name: str) -> DamageType:
        return find("damage type", name, self._types)

    def counts_as(self, kind: DamageType, part: Part) -> DamageType:
        """The type that this one stands in for, or itself."""
        other = part.counts_as or kind.entry.counts_as
        return self.damage_type(other) if other and self.on.counts_as else kind

    def status(self, name: str) -> Status:
        return find("status", name, self._statuses)

    def part(self, name: str) -> BodyPart:
        return find("body part", name, self.parts)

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
        if effect.status:
            self.status(effect.status)

    def piece(
        self,
        kind: str,
        *,
        covers: str = "body",
        magical: bool = False,
        durability: float | None = None,
        flammability: int | None = None,
        resistance: Resistance | None = None,
    ) -> Piece:
        """A fresh piece of armour of one kind."""
        kind = self.kind(kind)
        entry = self.settings.armour.kinds[kind]
        cover: Any = choose("piece of armour", covers, get_args(Cover))
        if (resistance := as_resistance(resistance)) is not None:
            self.check(resistance)
        return Piece(
            points=entry.points,
            max_points=entry.points,
            grade=entry.points if entry.grade is None else entry.grade,
            kind=kind,
            covers=cover if self.on.layers else "body",
            metal=entry.metal,
            magical=bool(magical),
            flammability=entry.flammability if flammability is None else whole(flammability, "flammability"),
            resistance=resistance,
            durability=durability,
            joins=tuple((other, max(0, points - entry.points)) for other, points in entry.together.items()),
        )

    def armour(self, *kinds: str, **options: Any) -> Armour:
        """An Armour component wearing a fresh piece of each kind. The options are those of `piece`."""
        return Armour(pieces=[self.piece(kind, **options) for kind in kinds])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rulebook) and (self.settings, self.part_faces) == (other.settings, other.part_faces)

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rulebook.from_plain, (self.plain(),), {"files": self.files}

    def __deepcopy__(self, memo: object) -> "Rulebook":
        return self

    def __repr__(self) -> str:
        return f"<Rulebook {self.name}>"


def _passes(settings: Settings, name: str, entry: TypeEntry) -> bool:
    passed_by = settings.armour.passed_by
    if isinstance(passed_by, tuple):
        return any(spelling in passed_by for spelling in (name, *entry.also))
    return {"marked": entry.passes_armour, "nonphysical": not entry.physical, "none": False}[passed_by]


def _bonus(name: str, entry: StatusEntry | PartEntry, times: int = 1) -> Bonus:
    numbers = {key: getattr(entry, key) * times for key in _NUMBERS}
    return Bonus(name=name, helpless=getattr(entry, "helpless", False), **numbers)


@cache
def _built_in(name: str) -> Rulebook:
    raw = read_asset("rulebooks", f"{name}.toml")
    return _build(raw, _built_in(raw["extends"]) if "extends" in raw else None, f"{name}.toml")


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
    return _build(named, base, str(path), (*base.files, path.resolve()), reader)


def _build(
    raw: Mapping[str, Any], base: Rulebook | None, file: str, files: tuple[Path, ...] = (), reader: Reader | None = None
) -> Rulebook:
    reader = reader or Reader(file)
    _check_size(raw, file)
    plain = to_plain(reader.read(raw, Settings, base.plain() if base else None))
    _check_size(plain, file)
    # Read the whole again, since what was inherited may name an entry that this file removes.
    rules = Rulebook(reader.read(plain | {"extends": ""}, Settings), files)
    reader.check_references(rules.check_name)
    _check_whole(rules.settings, reader)
    reader.finish()
    return rules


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
