"""The Run 1,000 button: one set-up, fought many times in other processes."""

import multiprocessing
import signal
import statistics
from collections import Counter
from contextlib import suppress
from typing import Any

from scathe.components import ScatheError
from scathe.game.encounter import Outcome, Scene, Setup
from scathe.game.lab import Rate, cores
from scathe.game.lab.run import Run, Series
from scathe.game.lab.workers import can_start_workers

FIGHTS = 1000


class WinRates:
    """The fights are those of `simulate` for this seed. The window polls on each frame, and needs no thread."""

    def __init__(self, scene: Scene, seed: int, version: int, setup: Setup | None) -> None:
        if len(scene.sides) < 2:
            raise ScatheError("a fight takes two sides")
        self.scene, self.version, self.fault = scene, version, ""
        self._series, jobs = Run(seed, jobs=2, setup=setup).series, cores()  # with 2, Run checks that setup pickles
        self._waiting = [range(first, FIGHTS, jobs) for first in range(jobs)]
        # Each worker's process, by the pipe that it answers on.
        self._workers: dict[Any, Any] = {}
        self._wins, self._lengths = Counter[str | None](), list[float]()

    @property
    def done(self) -> int:
        return len(self._lengths)

    @property
    def running(self) -> bool:
        return bool(self._waiting or self._workers)

    @property
    def typical_turns(self) -> float:
        return round(statistics.median(self._lengths), 1)

    def rate(self, side: str | None) -> Rate:
        """Of a side's wins so far, or with None of the draws."""
        return Rate.of(self._wins[side], self.done)

    def poll(self) -> None:
        """Start one more worker, and take in the fights that have ended."""
        try:
            if self._waiting:
                start = self._start if can_start_workers() else self._fight_one_here
                start(self._waiting.pop())
            for pipe in list(self._workers):
                self._receive(pipe)
        except (ScatheError, OSError) as error:
            self.fault = str(error)
            self.stop()

    def stop(self) -> None:
        self._waiting = []
        for pipe in list(self._workers):
            self._end(pipe)

    def _start(self, numbers: range) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would copy the window
        ours, theirs = context.Pipe(duplex=False)
        with theirs:
            process = context.Process(target=_work, args=(theirs, self.scene, self._series, numbers), daemon=True)
            process.start()
        self._workers[ours] = process

    def _fight_one_here(self, numbers: range) -> None:
        """The rest wait for later frames, so that the window still answers."""
        if numbers:
            self._count(self._series.start(self.scene, numbers[0]).run())
            self._waiting.append(numbers[1:])

    def _count(self, outcome: Outcome) -> None:
        self._wins[outcome.winner] += 1
        self._lengths.append(outcome.turns)

    def _receive(self, pipe: Any) -> None:
        while pipe.poll():
            try:
                message: Outcome | str | None = pipe.recv()
            except EOFError:
                message = 'a worker process died; a script must open the arena under `if __name__ == "__main__":`'
            if message is None:
                self._end(pipe)
                return
            if isinstance(message, str):
                raise ScatheError(message)
            self._count(message)

    def _end(self, pipe: Any) -> None:
        process = self._workers.pop(pipe)
        process.kill()
        process.join()
        pipe.close()


def _work(pipe: Any, scene: Scene, series: Series, numbers: range) -> None:
    """Sends each fight's outcome, and then None; or the text of an error. It ends when the window's end is closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(BrokenPipeError):
        try:
            for number in numbers:
                pipe.send(series.start(scene, number).run())
            pipe.send(None)
        except ScatheError as error:
            pipe.send(str(error))
