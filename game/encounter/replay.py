"""Replays, and saved fights, which are replays that also hold the present state."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from scathe import Narrator, Wording
from scathe.components import FileError, ScatheError
from scathe.components.errors import shown
from scathe.components.limits import MAX_SAVE_BYTES, whole
from scathe.game.encounter.commands import Command
from scathe.game.encounter.encounter import MAX_SEED, Encounter
from scathe.game.encounter.events import Entry, narrator_of
from scathe.game.encounter.grid import Grid, grid_of
from scathe.game.encounter.history import Checkpoint, CommandRecord
from scathe.game.encounter.scenes.goals import Goal
from scathe.game.encounter.scenes.scene import Placement, Scene, stored_bestiary
from scathe.game.encounter.scratch import Setup
from scathe.game.encounter.state import Look
from scathe.systems.data.bestiary import Bestiary
from scathe.systems.data.codec import from_plain
from scathe.systems.data.complaints import complaint
from scathe.systems.data.files import PathLike, read_bytes, write_atomically
from scathe.systems.data.rulebook import Rulebook
from scathe.systems.data.sealed import seal, unseal

VERSION = 3
FORMAT = "replay"


class _Start(Struct):
    name: str
    about: str
    rules: dict[str, Any]
    bestiary: dict[str, Any]
    map: tuple[str, ...]
    fighters: list[Any]
    goals: list[Any] = []
    overlays: tuple[dict[str, Any], ...] = ()


class _StoredStep(Struct, omit_defaults=True):
    turn: float
    # Parsed only when the fight is run again, so that a replay can still be watched if a release changes the commands.
    command: Any = None
    auto: bool = True
    events: list[dict[str, Any]] = []
    looks: list[Look] = []
    map: tuple[str, ...] | None = None


class _Present(Struct, omit_defaults=True):
    rules: dict[str, Any]
    bestiary: dict[str, Any]
    map: tuple[str, ...]
    state: Any
    entities: list[tuple[int, int]]
    combat: Any
    # Whether any fighter has components of the game's own, which a file cannot hold.
    custom: bool = False
    overlays: tuple[dict[str, Any], ...] = ()


class _Fight(Struct, omit_defaults=True):
    seed: int
    scene: _Start
    steps: list[_StoredStep]
    present: _Present | None = None
    # The name of the fight's setup function. It is only compared, never imported: a file must not run code.
    setup: str = ""


class Frame(Struct, frozen=True):
    """A replay after one step: what happened in it, and how the map and every fighter then look."""

    turn: float
    entries: list[Entry]
    grid: Grid
    looks: dict[int, Look]

    def name(self, id: int) -> str | None:
        """For `event.text(name=)`."""
        return self.looks[id].called if id in self.looks else None

    def narrator(self, wording: Wording | None = None) -> Narrator:
        return narrator_of(self.name, None, wording)


def frames_of(steps: Iterable[CommandRecord]) -> Iterator[Frame]:
    """A frame for each record. The first record must be the opening, since that has the map."""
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
        self.setup_name = self._fight.setup
        """The name of the `setup` that `verify` and `resume` must be given. Empty if the fight had none."""
        self.resumable = self._fight.present is not None
        with _reading(path):
            self._watched = [
                CommandRecord(None, s.auto, s.turn, [Entry.from_plain(event) for event in s.events], s.looks, s.map)
                for s in self._fight.steps
            ]
            # Build every map now, so that a bad one is refused here and not halfway through watching.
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
            goals = from_plain(start.goals, tuple[Goal, ...])
            return Scene(start.name, start.about, _bestiary(start), grid_of(start.map), placements, goals)

    def steps(self) -> list[CommandRecord]:
        with _reading(self._path):
            return [
                replace(step, command=msgspec.convert(stored.command, Command)) if index else step
                for index, (stored, step) in enumerate(zip(self._fight.steps, self._watched, strict=True))
            ]

    def verify(self, *, setup: Setup | None = None) -> str:
        """Run the stored commands again. Names the first event that differs, or is empty if none does."""
        return self._run_again(self._encounter(setup, private=True, history=False))

    def resume(self, *, private: bool = False, setup: Setup | None = None) -> Encounter:
        present = self._fight.present
        if present is None:
            raise FileError([f"{self._path}: is a replay, not a saved fight"])
        encounter = self._encounter(setup, private=private, history=True)
        try:
            # The file cannot hold the game's own components, so play the fight again to rebuild them.
            if present.custom and (difference := self._run_again(encounter)):
                raise FileError([f"{self._path}: cannot be resumed, since {self.setup_name} has changed: {difference}"])
            custom, steps = Checkpoint.custom_of(encounter) if present.custom else {}, self.steps()
            with _reading(self._path):
                grid, combat = grid_of(present.map), msgspec.json.encode(present.combat)
                encounter.resume(
                    steps, Checkpoint(_bestiary(present), grid, present.state, dict(present.entities), combat, custom)
                )
        except BaseException:
            encounter.close()
            raise
        return encounter

    def _encounter(self, setup: Setup | None, *, private: bool, history: bool) -> Encounter:
        needed, given = self.setup_name, _name_of(setup)
        # A script's function is `__main__.f` when the script is run, and `script.f` when it is imported.
        scripted = "__main__." in needed + given and needed.rpartition(".")[2] == given.rpartition(".")[2]
        if needed != given and not scripted:
            made = f"with the setup {shown(needed)}, and needs it" if needed else "with no setup"
            raise FileError([f"{self._path}: was made {made}; it was given {shown(given) if given else 'none'}"])
        scene = self.scene()
        with _reading(self._path):
            seed = whole(self.seed, "its seed", 0, MAX_SEED)
        return Encounter(scene, seed=seed, private=private, history=history, setup=setup)

    def _run_again(self, again: Encounter) -> str:
        number = 0
        for step, frame, kept in zip(self.steps(), self.frames(), self._fight.steps, strict=True):
            try:
                entries = list(again.log) if step.command is None else again.play(step.command, auto=step.auto)
            except ScatheError as error:
                return f"event {number + 1} differs: the stored command {step.command} is now refused: {error}"
            for stored, fields, new in zip_longest(step.entries, kept.events, step.comparable(entries)):
                number += 1
                if keys := _differences(stored, fields, new):
                    was, now = (repr(e.event.text(name=frame.name)) if e else "nothing" for e in (stored, new))
                    where = f" (in {', '.join(keys)})" if was == now else ""
                    return f"event {number} differs{where}: stored {was}, but now {now}"
        return ""


def _differences(stored: Entry | None, fields: Iterable[str] | None, new: Entry | None) -> list[str]:
    """The names of the fields that differ. Only stored fields are compared, since a later release may add some."""
    if stored is None or new is None:
        return ["event"]
    old, now = stored.plain(), new.plain()
    if old["event"] == now["event"] == "Conducted":  # the first release stored the whole path, not the last hop
        old["path"], now["path"] = old["path"][-2:], now["path"][-2:]
    return [key for key in fields or () if old.get(key) != now.get(key)]


def _name_of(setup: Setup | None) -> str:
    if setup is None:
        return ""
    named: Any = setup.func if isinstance(setup, partial) else setup
    named = named if hasattr(named, "__qualname__") else type(named)
    return f"{named.__module__}.{named.__qualname__}"


def record(encounter: Encounter, path: PathLike) -> None:
    """Write a replay: the rules, the fighters, the commands and the events so far."""
    _write(path, _past(encounter))


def save_fight(encounter: Encounter, path: PathLike) -> None:
    """Write a replay with the present state as well, for `resume_fight`."""
    fight, point = _past(encounter), Checkpoint.of(encounter)
    rules, bestiary, combat = encounter.rules.plain(), encounter.bestiary.plain, msgspec.json.decode(point.combat)
    fight.present = _Present(
        rules, bestiary, point.grid.rows, point.state, list(point.entities.items()), combat, bool(point.custom)
    )
    fight.present.overlays = encounter.bestiary.overlays
    _write(path, fight)


def resume_fight(path: PathLike, *, private: bool = False, setup: Setup | None = None) -> Encounter:
    """The saved fight, with its log, its history and the same future."""
    return Replay(path).resume(private=private, setup=setup)


def _past(encounter: Encounter) -> _Fight:
    if not encounter.history:
        raise ScatheError("this fight keeps no history")
    steps = [
        _StoredStep(s.turn, s.command, s.auto, [entry.plain(explained=True) for entry in s.entries], s.looks, s.rows)
        for s in encounter.history
    ]
    return _Fight(encounter.seed, _Start(**encounter.scene.plain()), steps, setup=_name_of(encounter.setup))


def _bestiary(part: _Start | _Present) -> Bestiary:
    return stored_bestiary(part.bestiary, Rulebook.from_plain(part.rules), part.overlays)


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
        raise FileError([f"{path}: is damaged: {complaint(error)}"]) from None
