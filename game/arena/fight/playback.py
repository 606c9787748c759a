"""A stored fight, watched a step at a time. It runs no rules."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from scathe.components import ScatheError
from scathe.game.arena.fight.facts import conditions
from scathe.game.arena.fight.source import FightSource
from scathe.game.arena.fight.sprite import SpriteCache
from scathe.game.arena.theme import GOLD
from scathe.game.arena.widgets import Row
from scathe.game.encounter import Entry, Frame, Goal, Look, Replay, Scene, turn_number
from scathe.systems.data.files import PathLike
from scathe.systems.data.gear import CreatureEntry
from scathe.systems.data.rulebook import Rulebook


class Playback(FightSource):
    """`at` is the index of the frame on show. The scene is only for colours and pictures, and may be missing."""

    def __init__(
        self, title: str, seed: int, rules_name: str, frames: list[Frame], scene: Scene | None, sprites: SpriteCache
    ) -> None:
        self.title, self.seed, self.rules_name, self.frames = title, seed, rules_name, frames
        self._scene, self.sprites = scene, sprites
        self.seek(0)

    @classmethod
    def open(cls, path: PathLike, replay: Replay | None = None) -> "Playback":
        """`replay` is that file, if it has been read already. Images are looked for beside it."""
        replay, scene = replay or Replay(path), None
        # Stored events play even under a release that cannot read the stored rules.
        with suppress(ScatheError):
            scene = replay.scene()
        sprites = SpriteCache([Path(path)])
        return cls(replay.name, replay.seed, replay.rules_name, list(replay.frames()), scene, sprites)

    def heading(self) -> tuple[str, str]:
        turn = turn_number(self.frame().turn)
        return f"Replay: {self.title}", f"seed {self.seed}   turn {turn}   rules: {self.rules_name}"

    @property
    def rules(self) -> Rulebook:
        return self._scene.rules if self._scene else Rulebook.load()

    @property
    def log(self) -> list[Entry]:
        return self._log

    @property
    def over(self) -> bool:
        return self.at == len(self.frames) - 1

    @property
    def goals(self) -> list[tuple[Goal, int]]:
        return self._scene.named_by_goals if self._scene else []

    def frame(self) -> Frame:
        return self.frames[self.at]

    def name(self, id: int) -> str | None:
        return self.frames[-1].name(id)

    def facts(self, look: Look) -> list[Row]:
        return [Row(("Status", ", ".join(words)), GOLD)] if (words := conditions(look)) else []

    def entry(self, look: Look) -> CreatureEntry | None:
        if (scene := self._scene) is None:
            return None
        placed = 0 < look.id <= len(scene.creatures)
        entry = scene.creatures[look.id - 1].entry if placed else scene.bestiary.data.creatures.get(look.kind)
        return entry and replace(entry, shape=look.shape, colour=look.colour)

    def step(self) -> Frame:
        if self.over:
            raise ScatheError("the replay has ended")
        self.at += 1
        self._log += self.frame().entries
        return self.frame()

    def undo(self, *, one_step: bool) -> None:
        self.seek(self.at - 1)

    def seek(self, step: int) -> None:
        self.at: int = max(0, min(step, len(self.frames) - 1))
        self._log: list[Entry] = [entry for frame in self.frames[: self.at + 1] for entry in frame.entries]
