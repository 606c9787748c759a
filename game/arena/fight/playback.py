"""A stored fight, watched a step at a time. It runs no rules."""

from scathe.components import ScatheError
from scathe.game.arena.fight.facts import outline
from scathe.game.arena.fight.source import FightSource
from scathe.game.arena.widgets import Row
from scathe.game.encounter import Entry, Frame, Look, Replay, turn_number
from scathe.systems.data.rulebook import Rulebook


class Playback(FightSource):
    """`at` is the index of the frame on show."""

    def __init__(self, title: str, seed: int, rules_name: str, frames: list[Frame], rules: Rulebook) -> None:
        self.title, self.seed, self.rules_name, self.frames, self._rules = title, seed, rules_name, frames, rules
        self.seek(0)

    @classmethod
    def of(cls, replay: Replay) -> "Playback":
        return cls(replay.name, replay.seed, replay.rules_name, list(replay.frames()), Rulebook.load())

    def heading(self) -> tuple[str, str]:
        turn = turn_number(self.frame().turn)
        return f"Replay: {self.title}", f"seed {self.seed}   turn {turn}   rules: {self.rules_name}"

    @property
    def rules(self) -> Rulebook:
        return self._rules

    @property
    def log(self) -> list[Entry]:
        return self._log

    @property
    def over(self) -> bool:
        return self.at == len(self.frames) - 1

    def frame(self) -> Frame:
        return self.frames[self.at]

    def name(self, id: int) -> str | None:
        return self.frames[-1].name(id)

    def facts(self, look: Look) -> list[Row]:
        return outline(look)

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
