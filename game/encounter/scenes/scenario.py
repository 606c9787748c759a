"""Scenario files, and `load_scene`, which takes a matchup, a shipped scenario's name or a path."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, structs

from scathe.components import FileError, ScatheError
from scathe.components.errors import shown
from scathe.components.names import find, tidy, unknown
from scathe.game.encounter.grid import MAX_SIZE, Cell, Grid, grid_of
from scathe.game.encounter.kit import kit_of
from scathe.game.encounter.scenes.goals import MAX_GOALS, Goal, Label
from scathe.game.encounter.scenes.matchup import at_distance, parse_matchup
from scathe.game.encounter.scenes.scene import MAX_FIGHTERS, Placement, Role, Scene, side_name
from scathe.game.encounter.scenes.versus import is_matchup
from scathe.game.encounter.tiles import BY_MARK, TERRAIN, OpenTerrain
from scathe.systems.data.bestiary import FILE_KEYS, Bestiary
from scathe.systems.data.codec import from_plain
from scathe.systems.data.creature import Creature
from scathe.systems.data.files import PathLike, read_asset, read_toml
from scathe.systems.data.gear import DataFile, Line
from scathe.systems.data.older.data_files import as_released
from scathe.systems.data.older.scenes import gear_as_released, is_released_export
from scathe.systems.data.reader import Reader, by_field
from scathe.systems.data.rulebook import BUILT_IN, Rulebook

OPENING = "opening"
_SHIPPED = (OPENING, "duel", "ambush", "corrosion", "flood", "boss", "rescue", "lair", "battle")
Rules = PathLike | Rulebook | None


class FighterEntry(Role, frozen=True, kw_only=True):
    """Stands `at` a cell, or `on` some terrain wherever the map has its `mark`."""

    at: Cell | None = None
    mark: str = ""
    on: OpenTerrain = "floor"


class ScenarioFile(DataFile, kw_only=True):
    """A map and its fighters. `rules` is a built-in name, a path, or a table written like a rulebook file."""

    map: str
    fighters: list[FighterEntry]
    name: Label = ""
    about: Line = ""
    rules: str | dict[str, Any] = "standard"
    data: Annotated[tuple[str, ...], Meta(max_length=20)] = ()
    goals: Annotated[tuple[Goal, ...], Meta(max_length=MAX_GOALS)] = ()


class Sources(NamedTuple):
    """What a scenario's bestiary is made of, in the order that they are laid down."""

    rules: Rulebook
    files: tuple[Path, ...]
    tables: dict[str, Any]


@cache
def scenarios() -> dict[str, tuple[str, str]]:
    """The shipped scenarios, in the order for a picker: `{name for load_scene: (title, about)}`."""
    tables = {name: read_asset("scenarios", f"{name}.toml") for name in _SHIPPED}
    return {name: (table["name"], table["about"]) for name, table in tables.items()}


def load_scene(
    source: PathLike | Scene = OPENING,
    *,
    rules: Rules = None,
    data: Sequence[PathLike] = (),
    distance: int | None = None,
) -> Scene:
    """`rules` replaces the scenario's own, and the `data` files are laid over its gear and creatures.

    `distance` is the cells between the sides of a matchup.
    """
    scene = source if isinstance(source, Scene) else _load(source, rules, data_files(data))
    return scene if distance is None else at_distance(scene, distance)


def data_files(data: Sequence[PathLike] | PathLike) -> Sequence[PathLike]:
    """One file may be given without a list round it."""
    return [data] if isinstance(data, str | os.PathLike) else data


def is_scenario(text: str) -> bool:
    """Whether it names a shipped scenario or a file."""
    return text.lower() in _SHIPPED or text.lower().endswith(".toml") or os.path.isfile(text)


def _load(source: PathLike, rules: Rules, data: Sequence[PathLike]) -> Scene:
    if not isinstance(source, str | os.PathLike):
        raise ScatheError(f"a fight is a matchup, a scenario's name or a path, not {shown(source)}")
    text = os.fspath(source).strip()
    if isinstance(source, str):
        if text.lower() in _SHIPPED:
            name = f"{text.lower()}.toml"
            return read_scenario(read_asset("scenarios", name), Path(name), rules, data)
        if not is_scenario(text):
            if is_matchup(text):
                return parse_matchup(text, Bestiary.load(*data, rules=rules or "standard"))
            if not set(text) & set("/\\"):
                if text[:100] in Bestiary.load(*data, rules=rules or "standard"):
                    raise ScatheError(f"{text} needs someone to fight, as in '{text} v troll'")
                error = unknown("scenario", tidy(text[:100]), _SHIPPED)
                raise ScatheError(f"{error} A matchup is written like 'knight v 3 goblin'")
    scene = read_scenario(read_toml(text), Path(text), rules, data)
    scene.bestiary.files += (Path(text).resolve(),)
    return scene


def read_header(table: Mapping[str, Any], path: Path, rules: Rules, reader: Reader) -> tuple[ScenarioFile, Sources]:
    """All but the fighters, which cannot be read without the bestiary."""
    fields = dict(reader.tidied(table, ()))
    tables = {key: fields.pop(key) for key in FILE_KEYS if key in fields}
    if isinstance(fields.get("fighters"), list):
        fields["fighters"] = []
    file, is_released = reader.read(fields, ScenarioFile), is_released_export(table)
    book = Rulebook.load(rules) if rules else _own_rules(file.rules, path, reader, is_released)
    if is_released:
        tables = gear_as_released(as_released(tables, book))
    return file, Sources(book, tuple(path.parent / name for name in file.data), tables)


def read_scenario(table: Mapping[str, Any], path: Path, rules: Rules = None, data: Sequence[PathLike] = ()) -> Scene:
    reader = Reader(str(path))
    file, sources = read_header(table, path, rules, reader)
    entries = by_field(table)["fighters"]
    bestiary = Bestiary.load(*sources.files, rules=sources.rules).extend(sources.tables, reader=reader).overlaid(*data)
    rows = [line.strip() for line in file.map.splitlines() if line.strip()]
    if len(rows) > MAX_SIZE or any(len(row) > MAX_SIZE for row in rows):
        reader.fault(("map",), f"a map is at most {MAX_SIZE} cells each way")
        reader.finish()
    placements, grid = _cast(entries, rows, bestiary, reader)
    reader.check_references(bestiary.rules.check_name)
    reader.finish()
    assert grid is not None
    scene = Scene(file.name or path.stem, file.about, bestiary, grid, tuple(placements)).fitted(str(path))
    goals = tuple(structs.replace(goal, side=side_name(goal.side)) for goal in file.goals)
    for number, goal in enumerate(goals, 1):
        for key, fault in scene.faults_in(goal):
            reader.fault(("goals", str(number), key), fault)
    reader.finish()
    return replace(scene, goals=goals) if goals else scene


def _own_rules(rules: str | dict[str, Any], path: Path, reader: Reader, is_released: bool) -> Rulebook:
    changes = {"extends": rules} if isinstance(rules, str) else dict(reader.tidied(rules, ("rules",)))
    base = changes.pop("extends", "standard")
    with reader.at("rules"):
        beside = isinstance(base, str) and base.strip().lower() not in BUILT_IN and set(base) & set("./\\")
        book = Rulebook.load(path.parent / base if beside else base)
        try:
            changes = as_released(changes, book) if is_released else changes
            return book.overlaid(changes, reader.file, is_data=False) if changes else book
        except FileError as error:
            for problem in error.problems:
                reader.fault(("rules",), problem.removeprefix(f"{reader.file}: "))
    return Rulebook.load()


def _cast(
    entries: list[Any], rows: list[str], bestiary: Bestiary, reader: Reader
) -> tuple[list[Placement], Grid | None]:
    placed: list[tuple[tuple[str, str], Placement]] = []
    faults = len(reader.problems)
    for number, raw in enumerate(entries, 1):
        path = ("fighters", str(number))
        if not isinstance(plain := reader.clean(raw, FighterEntry, path), dict):
            continue
        entry: FighterEntry = from_plain(plain, FighterEntry)
        role = {key: getattr(entry, key) for key in Role.__struct_fields__} | _checked(entry, bestiary, reader, path)
        with reader.at(*path):
            placed += ((path, Placement(**role, at=cell)) for cell in _cells(entry, rows))
            if entry.mark:
                rows = [row.replace(entry.mark, TERRAIN[entry.on]) for row in rows]
        if len(placed) > MAX_FIGHTERS:
            reader.fault(("fighters",), f"a fight has at most {MAX_FIGHTERS} fighters and objects")
            reader.finish()
    if not entries:
        reader.fault(("fighters",), "there must be at least one")
    taken: set[Cell] = set()
    for path, place in placed:
        x, y = place.at
        on_map = 0 <= y < len(rows) and 0 <= x < len(rows[y])
        if not on_map or (rows[y][x] in BY_MARK and BY_MARK[rows[y][x]].solid):
            reader.fault((*path, "at"), f"{list(place.at)} is wall or off the map")
        elif place.hp_left != 0:
            if place.at in taken:
                reader.fault((*path, "at"), f"someone already stands at {list(place.at)}")
            taken.add(place.at)
    grid = None
    # A faulty entry leaves its mark on the map. Skip the map then, or the mark would be reported as a second fault.
    if len(reader.problems) == faults or not set("".join(rows)).difference(TERRAIN.values()):
        with reader.at("map"):
            grid = grid_of(tuple(rows))
    return [place for _, place in placed], grid


def _checked(entry: FighterEntry, bestiary: Bestiary, reader: Reader, path: tuple[str, ...]) -> dict[str, Any]:
    """Check a fighter's entry, and return its kind, side and changes in their standard spelling."""
    with reader.at(*path, "kind"):
        kind = bestiary.kind(entry.kind)
        changes = {key.replace(" ", "_"): value for key, value in reader.tidied(entry.changes, (*path, "changes"))}
        creature = bestiary.read_changes(kind, changes, reader, (*path, "changes"))
        traits = (creature.entry if creature else bestiary.data.creatures[kind]).traits
        if not entry.side and "object" not in traits and not reader.mentions(*path, "side"):
            reader.fault((*path, "side"), "is missing")
        if creature:
            # Allow up to the creature's usual hit points. If these rules give it fewer, the fighter starts unhurt.
            usual, kit = 0 if "hp" in changes else bestiary.plain["creatures"][kind].get("hp"), kit_of(creature)
            most = max(kit.max_hp, usual) if isinstance(usual, int | float) else kit.max_hp
            if entry.hp_left is not None and entry.hp_left > most and creature.hp_dice is None:
                reader.fault((*path, "hp_left"), f"is more than the {most} hit points of {kind}")
            if entry.armour_left is not None and entry.armour_left > kit.armour:
                reader.fault((*path, "armour_left"), f"is more than the {kit.armour} points that {kind} wears")
            _check_state(entry, creature, reader, path)
        return {"kind": kind, "side": side_name(entry.side), "changes": changes}
    return {}


def _check_state(entry: FighterEntry, creature: Creature, reader: Reader, path: tuple[str, ...]) -> None:
    for key in ("hp_left", "armour_left"):
        with reader.at(*path, key):
            creature.rules.fit(getattr(entry, key) or 0)
    for name in entry.waiting:
        with reader.at(*path, "waiting"):
            find("weapon or spell", name, kit_of(creature).arms | kit_of(creature).aids)
    for name, stacks in entry.stacks.items():
        if (status := creature.rules.find_status(name)) and stacks > status.entry.stacks:
            reader.fault((*path, "stacks"), f"{name} has at most {status.entry.stacks}")


def _cells(entry: FighterEntry, rows: list[str]) -> list[Cell]:
    if (entry.at is None) == (not entry.mark):
        raise ScatheError("needs either `at = [x, y]` or a `mark` that stands on the map")
    if entry.at is not None:
        return [entry.at]
    if len(entry.mark) != 1 or entry.mark in TERRAIN.values():
        raise ScatheError(f"a mark is one character that is not terrain, not {shown(entry.mark)}")
    cells = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == entry.mark]
    if not cells:
        raise ScatheError(f"the mark {entry.mark!r} is not on the map, or belongs to an earlier fighter")
    return cells
