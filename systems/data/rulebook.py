"""A rulebook: its settings, and its types, statuses, body parts and kinds of armour, ready to look up."""

import os
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, get_args

from msgspec.structs import replace

from scathe.components import (
    Armour,
    Body,
    Damage,
    Effect,
    FileError,
    Modifier,
    Piece,
    Resistance,
    ScatheError,
)
from scathe.components.armour import Cover
from scathe.components.damage import Part
from scathe.components.errors import shown
from scathe.components.expression import Expression
from scathe.components.limits import MAX_EXTENDS, whole
from scathe.components.names import choose, find, tidy, unknown
from scathe.components.numbers import only_numbers
from scathe.components.resistance import as_resistance
from scathe.systems.data import attributes, fallbacks
from scathe.systems.data.amounts import Amounts
from scathe.systems.data.codec import to_plain
from scathe.systems.data.definitions import BodyPart, DamageType, Status
from scathe.systems.data.entries import PartEntry
from scathe.systems.data.files import PathLike, read_toml
from scathe.systems.data.markers import markers
from scathe.systems.data.reader import Reader
from scathe.systems.data.references import references
from scathe.systems.data.rulebook_file import BUILT_IN as BUILT_IN
from scathe.systems.data.rulebook_file import built_in_settings, check_whole, read_settings, starting_point
from scathe.systems.data.settings import Settings
from scathe.systems.data.shipped_names import Readings


class Rulebook(Amounts):
    """Immutable. `Rulebook.load("larp")`, `Rulebook.load("mine.toml")`, or `.extend(ignite={"per": 5})` on either."""

    def __init__(self, settings: Settings, files: tuple[Path, ...] = ()) -> None:
        super().__init__(settings)
        self.files = files
        self.readings: Readings = {}
        self.on = settings.rules
        types, self.type_names = fallbacks.types_of(settings)
        self.types = {name: DamageType.of(name, entry, settings) for name, entry in types.items()}
        self._types = {spelling: self.types[name] for spelling, name in self.type_names.items()}
        self.statuses = {
            name: Status(name, e, settings) for name, e in fallbacks.statuses_of(settings, self._types).items()
        }
        self._statuses = {also: status for status in self.statuses.values() for also in status.entry.also}
        self._statuses |= self.statuses
        self._defaults = attributes.defaults(settings.attributes)
        self.all_parts = {name: BodyPart.of(name, entry) for name, entry in settings.parts.items()}
        self.parts = {name: part for name, part in self.all_parts.items() if part.entry.usual}
        self.part_faces = tuple(part.name for part in self.parts.values() for _ in range(part.entry.faces))
        self.prevented_by: dict[Status, list[Status]] = {}
        for status in self.statuses.values():
            for prevented in filter(None, map(self._statuses.get, status.entry.prevents)):
                self.prevented_by.setdefault(prevented, []).append(status)
        self.markers = markers(self.statuses.values(), self._statuses)
        # The faces of the body part die at which the part starts to matter differently to a defender.
        entries = [self.parts[name].entry for name in self.part_faces]
        looks = [replace(entry, to_hit=0, speed=0) for entry in entries]
        self.part_cuts = tuple(face + 1 for face in range(1, len(looks)) if looks[face] != looks[face - 1])
        # Worked out once for each rulebook: the plans of the usual steps, and the texts whose names are known good.
        self.plans: dict[tuple[str, int], Any] = {}
        self.checked: set[str | Effect] = set()
        self.any_has_turns = lru_cache(maxsize=1024)(self._any_has_turns)
        self._parts_called = lru_cache(maxsize=1024)(self._make_parts)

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

    def _any_has_turns(self, names: tuple[str, ...]) -> bool:
        """An unknown name counts, so that the clock goes on to report it."""
        return any((status := self.find_status(name)) is None or status.has_turns for name in names)

    def find_status(self, name: str) -> Status | None:
        return self._statuses.get(name)

    def is_quiet(self, status: Status) -> bool:
        """Whether its coming and going would only clutter a log: a marker, with no count and no sentence to show."""
        return status in self.markers and status.entry.stacks == 1 and not (status.entry.starts or status.entry.stops)

    def part(self, name: str) -> BodyPart:
        return find("body part", name, self.all_parts)

    def parts_of(self, body: Body | None) -> dict[str, BodyPart]:
        return self.parts if body is None else self._parts_called(tuple(body))

    def _make_parts(self, names: tuple[str, ...]) -> dict[str, BodyPart]:
        """A part that these rules do not list has no numbers, and is connected to all the others."""
        return {name: self.all_parts.get(name) or BodyPart.of(name, PartEntry(connected=names)) for name in names}

    def kind(self, name: str) -> str:
        return choose("kind of armour", name, self.settings.armour.kinds)

    def attribute_default(self, name: str) -> int | float | Expression:
        """The value of an attribute for an entity that has none of its own."""
        try:
            return self._defaults[name]
        except KeyError:
            raise ScatheError(f"{unknown('attribute', name, self._defaults)} Declare others in [attributes].") from None

    def check_name(self, what: str, name: str) -> None:
        match what:
            case "type":
                self.damage_type(name)
            case "status":
                self.status(name)
            case "part":
                self.part(name)
            case "kind":
                self.kind(name)
            case "attribute" | "cost" if (what, name) != ("cost", "hp"):
                self.attribute_default(name)

    def check_names(self, value: object) -> None:
        """Raise if an Item, an Action, a Weapon or the like, or a list of them, names what this rulebook lacks."""
        for what, name in references(value):
            self.check_name(what, name)

    def check(self, value: Damage | Resistance) -> None:
        """`check_names`, remembered, for what every hit brings."""
        if value.text not in self.checked:
            self._check_once(value, value.text)

    def check_effect(self, effect: Effect) -> None:
        if effect not in self.checked:
            self._check_once(effect, effect)

    def _check_once(self, value: object, key: str | Effect) -> None:
        self.check_names(value)
        if len(self.checked) > 10_000:
            self.checked.clear()
        self.checked.add(key)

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
        only_numbers(numbers)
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


@cache
def _built_in(name: str) -> Rulebook:
    return Rulebook(built_in_settings(name))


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
    under, readings = starting_point(raw, base.settings, base.readings, reader.file, is_data)
    rules = _build(raw, under, reader)
    rules.files, rules.readings = files, readings
    return rules


def _build(raw: Mapping[str, Any], under: dict[str, Any] | None, reader: Reader) -> Rulebook:
    rules = Rulebook(read_settings(raw, under, reader))
    reader.check_references(rules.check_name)
    check_whole(rules.settings, reader)
    reader.finish()
    return rules
