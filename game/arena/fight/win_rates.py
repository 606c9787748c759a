"""The Run 1,000 button: one set-up, fought many times by the lab's worker processes."""

import statistics
from collections import Counter

from scathe.components import ScatheError
from scathe.game.encounter import Scene, Setup
from scathe.game.lab import Rate, cores
from scathe.game.lab.scheduler import Scheduler, outcomes_of

FIGHTS = 1000


class WinRates:
    """The fights are those of `simulate` for this seed. The window calls `poll` on each frame."""

    def __init__(self, scene: Scene, seed: int, version: int, setup: Setup | None) -> None:
        if len(scene.sides) < 2:
            raise ScatheError("a fight takes two sides")
        self.scene, self.version, self.fault = scene, version, ""
        scheduler = Scheduler(seed, jobs=max(2, cores()), setup=setup)  # at least 2, since 1 means no workers
        self._results = scheduler.without_waiting(scheduler.fights(outcomes_of, scene), range(FIGHTS))
        self.running = True
        self._wins, self._lengths = Counter[str | None](), list[float]()

    @property
    def done(self) -> int:
        return len(self._lengths)

    @property
    def typical_turns(self) -> float:
        return round(statistics.median(self._lengths), 1)

    def rate(self, side: str | None) -> Rate:
        """A side's share of wins so far. With None, the share of draws."""
        return Rate.of(self._wins[side], self.done)

    def poll(self) -> None:
        """Count the fights that have ended since the last call."""
        try:
            for outcomes in self._results:
                if outcomes is None:
                    return
                self._wins.update(outcome.winner for outcome in outcomes)
                self._lengths += (outcome.turns for outcome in outcomes)
        except Exception as error:  # a game's setup can raise anything in a worker, and the window must stay open
            self.fault = str(error) or type(error).__name__
        self.running = False

    def stop(self) -> None:
        self._results.close()
        self.running = False
