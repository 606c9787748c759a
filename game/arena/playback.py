"""A stored fight, watched a step at a time. It needs no rules."""

from scathe.game.encounter import Entry, Frame, Replay


class Playback:
    def __init__(self, title: str, seed: int, rules: str, frames: list[Frame]) -> None:
        self.title, self.seed, self.rules, self.frames = title, seed, rules, frames
        self.seek(0)

    @classmethod
    def of(cls, replay: Replay) -> "Playback":
        return cls(replay.name, replay.seed, replay.rules_name, list(replay.frames()))

    @property
    def frame(self) -> Frame:
        return self.frames[self.at]

    @property
    def ended(self) -> bool:
        return self.at == len(self.frames) - 1

    def step(self) -> Frame:
        self.at += 1
        self.log += self.frame.entries
        return self.frame

    def seek(self, at: int) -> None:
        self.at = max(0, min(at, len(self.frames) - 1))
        self.log: list[Entry] = [entry for frame in self.frames[: self.at + 1] for entry in frame.entries]
