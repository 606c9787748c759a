"""Replays, and saved fights, which are replays that also hold the present state."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from scathe.components import FileError, ScatheError
from scathe.components.limits import MAX_SAVE_BYTES
from scathe.game.encounter.commands import Command
from scathe.game.encounter.encounter import Encounter
from scathe.game.encounter.events import Entry
from scathe.game.encounter.grid import Grid, grid_of
from scathe.game.encounter.history import Checkpoint, HistoryItem
from scathe.game.encounter.scenes.scene import Placement, Scene
from scathe.game.encounter.state import Look
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.codec import from_plain
from scathe.systems.data.files import PathLike, read_bytes, write_atomically
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.sealed import seal, unseal

VERSION = 2
FORMAT = "replay"


class _Start(Struct):
    name: str
    about: str
    rules: dict[str, Any]
    bestiary: dict[str, Any]
    map: tuple[str, ...]
    fighters: list[Any]


class _StoredItem(Struct, omit_defaults=True):
    turn: float
    # Read only when the fight is run again, so that the events outlive any change to the commands.
    command: Any = None
    auto: bool = True
    events: list[dict[str, Any]] = []
    looks: list[Look] = []
    map: tuple[str, ...] | None = None


class _Present(Struct):
    rules: dict[str, Any]
    bestiary: dict[str, Any]
    map: tuple[str, ...]
    state: Any
    entities: list[tuple[int, int]]
    combat: Any


class _Fight(Struct, omit_defaults=True):
    seed: int
    scene: _Start
    steps: list[_StoredItem]
    present: _Present | None = None


class Frame(Struct, frozen=True):
    """A replay after one step: what happened in it, and how the map and every fighter then look."""

    turn: float
    entries: list[Entry]
    grid: Grid
    looks: dict[int, Look]

    def name(self, id: int) -> str | None:
        """For `event.text(name=)`."""
        return self.looks[id].called if id in self.looks else None


def frames_of(steps: Iterable[HistoryItem]) -> Iterator[Frame]:
    """The first step is the opening, which has the map."""
    looks: dict[int, Look] = {}
    for step in steps:
        if step.rows:
            grid = grid_of(step.rows)
        if step.looks:
            looks = looks | {look.id: look for look in step.looks}
        yield Frame(step.turn, step.entries, grid, looks)


class Replay:
    """A stored fight. `frames` plays what was stored and needs no rules; `verify` runs the fight again."""

    def __init__(self, path: PathLike) -> None:
        """Reads a replay or a saved fight. A cut-off, damaged or newer file raises a FileError."""
        self._path, self._fight = path, _read(path)
        self.seed, self.name = self._fight.seed, self._fight.scene.name
        self.rules_name = str(self._fight.scene.rules.get("name", ""))
        self.resumable = self._fight.present is not None
        with _reading(path):
            self._watched = [
                HistoryItem(None, s.auto, s.turn, [Entry.from_plain(event) for event in s.events], s.looks, s.map)
                for s in self._fight.steps
            ]
            # Made now so that a bad map is refused here, not halfway through watching.
            grids = [step.rows and grid_of(step.rows) for step in self._watched]
            if not grids or not grids[0]:
                raise ScatheError("it has no opening")

    def __len__(self) -> int:
        """The number of frames."""
        return len(self._watched)

    def frames(self) -> Iterator[Frame]:
        return frames_of(self._watched)

    def scene(self) -> Scene:
        start = self._fight.scene
        with _reading(self._path):
            placements = from_plain(start.fighters, tuple[Placement, ...])
            return Scene(start.name, start.about, _bestiary(start), grid_of(start.map), placements)

    def steps(self) -> list[HistoryItem]:
        with _reading(self._path):
            return [
                replace(step, command=msgspec.convert(stored.command, Command)) if index else step
                for index, (stored, step) in enumerate(zip(self._fight.steps, self._watched, strict=True))
            ]

    def verify(self) -> str:
        """Run the stored commands again. Names the first event that differs, or is empty if none does."""
        again, number = Encounter(self.scene(), seed=self.seed, private=True, history=False), 0
        for step, frame in zip(self.steps(), self.frames(), strict=True):
            try:
                entries = list(again.log) if step.command is None else again.play(step.command, auto=step.auto)
            except ScatheError as error:
                return f"event {number + 1} differs: the stored command {step.command} is now refused: {error}"
            for stored, new in zip_longest(step.entries, entries):
                number += 1
                old_fields, new_fields = (entry.plain() if entry else {} for entry in (stored, new))
                if old_fields != new_fields:
                    was, now = (repr(e.event.text(name=frame.name)) if e else "nothing" for e in (stored, new))
                    keys = [key for key in old_fields | new_fields if old_fields.get(key) != new_fields.get(key)]
                    where = f" (in {', '.join(keys)})" if was == now else ""
                    return f"event {number} differs{where}: stored {was}, but now {now}"
        return ""

    def resume(self, *, private: bool = False) -> Encounter:
        present = self._fight.present
        if present is None:
            raise FileError([f"{self._path}: is a replay, not a saved fight"])
        scene, steps = self.scene(), self.steps()
        with _reading(self._path):
            combat = msgspec.json.encode(present.combat)
            point = Checkpoint(_bestiary(present), grid_of(present.map), present.state, dict(present.entities), combat)
            encounter = Encounter(scene, seed=self.seed, private=private)
            try:
                encounter.resume(steps, point)
            except BaseException:
                encounter.close()
                raise
        return encounter


def record(encounter: Encounter, path: PathLike) -> None:
    """Write a replay: the rules, the fighters, the commands and the events so far."""
    _write(path, _past(encounter))


def save_fight(encounter: Encounter, path: PathLike) -> None:
    """Write a replay with the present state as well, for `resume_fight`."""
    fight, point = _past(encounter), Checkpoint.of(encounter)
    rules, bestiary, combat = encounter.rules.plain(), encounter.bestiary.plain, msgspec.json.decode(point.combat)
    fight.present = _Present(rules, bestiary, point.grid.rows, point.state, list(point.entities.items()), combat)
    _write(path, fight)


def resume_fight(path: PathLike, *, private: bool = False) -> Encounter:
    """The saved fight, with its log, its history and the same future."""
    return Replay(path).resume(private=private)


def _past(encounter: Encounter) -> _Fight:
    if not encounter.history:
        raise ScatheError("this fight keeps no history")
    steps = [
        _StoredItem(s.turn, s.command, s.auto, [entry.plain(explained=True) for entry in s.entries], s.looks, s.rows)
        for s in encounter.history
    ]
    return _Fight(encounter.seed, _Start(**encounter.scene.plain()), steps)


def _bestiary(part: _Start | _Present) -> Bestiary:
    return Bestiary.from_plain(part.bestiary, Rulebook.from_plain(part.rules))


def _write(path: PathLike, fight: _Fight) -> None:
    write_atomically(path, seal(FORMAT, VERSION, fight))


def _read(path: PathLike) -> _Fight:
    data = read_bytes(path, MAX_SAVE_BYTES)
    try:
        body = unseal(data, FORMAT, VERSION)
    except ScatheError as error:
        raise FileError([f"{path}: {error}"]) from None
    with _reading(path):
        return msgspec.convert(body, _Fight)


@contextmanager
def _reading(path: PathLike) -> Iterator[None]:
    try:
        yield
    except (ScatheError, msgspec.ValidationError, RecursionError) as error:
        raise FileError([f"{path}: is damaged: {error}"]) from None
