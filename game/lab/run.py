"""Sharing fights out in batches, and taking the results back in order."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import lru_cache
from threading import Event
from typing import TypedDict

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import whole
from scathe.game.encounter import MAX_SEED, Scene
from scathe.game.lab.tally import Tally, play
from scathe.game.lab.workers import MAX_JOBS, called_off, cores, workers

MAX_FIGHTS = 10**9
# Between the seeds of one run, so that runs from different short seeds share no fight.
STRIDE = 1_000_000
_BATCH_SECONDS, _LARGEST_BATCH, _BATCHES_A_WORKER = 0.15, 500, 4

Batches = Generator[tuple[int, Tally], None, None]


class Options(TypedDict, total=False):
    """The keywords of every lab function. `Run` says what they mean."""

    seed: int
    jobs: int | None
    executor: Executor | None
    progress: Callable[[int, int], object] | None
    stop: Event | None


@dataclass
class Run:
    """Fight number i, from 0, has the seed `seed + i * STRIDE`, whoever runs it.

    With no `executor`, `jobs` is the number of worker processes to start; by default the fights run in this thread.
    With one, it is how many of its workers to keep busy; by default one for each core here.
    `progress` is told the fights done and planned. Setting `stop` ends the run with the fights so far.
    """

    seed: int = 0
    jobs: int | None = None
    executor: Executor | None = None
    progress: Callable[[int, int], object] | None = None
    stop: Event | None = None

    def __post_init__(self) -> None:
        self.seed = whole(self.seed, "a seed", 0, MAX_SEED)
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise ScatheError(f"executor must be a concurrent.futures executor, not {shown(self.executor)}")
        if self.jobs is not None:
            self.jobs = whole(self.jobs, "jobs", 1, MAX_JOBS if self.executor is None else 10**5)
        self._size = 1

    def batches(self, scene: Callable[[int], Scene], fights: Sequence[range]) -> Batches:
        """Play these fight numbers of each scene. Yields a scene's index and the tally of its next few fights."""
        done, planned = 0, sum(map(len, fights))
        for index, tally, seconds in self._results(scene, self._cut(fights)):
            if not tally.fights:
                continue
            # The size of a batch follows the clock. No result depends on it.
            fitting = int(_BATCH_SECONDS * tally.fights / max(seconds, 1e-6))
            self._size = max(1, min(fitting, 4 * self._size, _LARGEST_BATCH))
            done += tally.fights
            if self.progress is not None:
                self.progress(done, planned)
            yield index, tally

    def _stopped(self) -> bool:
        return self.stop is not None and self.stop.is_set()

    def _cut(self, fights: Sequence[range]) -> Iterator[tuple[int, list[int]]]:
        """The scenes take turns, so that a run that is stopped has something to say about each."""
        waiting = deque((index, numbers) for index, numbers in enumerate(fights) if numbers)
        while waiting and not self._stopped():
            index, numbers = waiting.popleft()
            if rest := numbers[self._size :]:
                waiting.append((index, rest))
            yield index, [(self.seed + number * STRIDE) % (MAX_SEED + 1) for number in numbers[: self._size]]

    def _results(
        self, scene: Callable[[int], Scene], cuts: Iterator[tuple[int, list[int]]]
    ) -> Iterator[tuple[int, Tally, float]]:
        if self.executor is not None:
            yield from self._shared(self.executor, self.jobs or cores(), scene, cuts)
        elif self.jobs is not None and self.jobs > 1:
            with workers(self.jobs) as pool:
                yield from self._shared(pool, self.jobs, scene, cuts)
        else:
            for index, seeds in cuts:
                yield index, *_timed(scene(index), seeds, self._stopped)

    def _shared(
        self, executor: Executor, jobs: int, scene: Callable[[int], Scene], cuts: Iterator[tuple[int, list[int]]]
    ) -> Iterator[tuple[int, Tally, float]]:
        """In the order given out: whichever finished first would favour short fights if the run were stopped."""
        out: deque[tuple[int, Future[tuple[Tally, float]]]] = deque()
        try:
            while not self._stopped():
                while len(out) < jobs * _BATCHES_A_WORKER and (cut := next(cuts, None)):
                    out.append((cut[0], executor.submit(_work, pickle.dumps(scene(cut[0])), cut[1])))
                if not out:
                    return
                try:
                    tally, seconds = out[0][1].result(timeout=0.05)
                except TimeoutError:
                    if out[0][1].done() and out[0][1].exception():
                        out[0][1].result()  # the batch itself failed
                    continue
                yield out.popleft()[0], tally, seconds
        finally:
            for _, future in out:
                future.cancel()


# A worker keeps the scenes that it was sent, since each remembers its paths and its plans of hits.
_unpacked: Callable[[bytes], Scene] = lru_cache(maxsize=16)(pickle.loads)


def _work(scene: bytes, seeds: list[int]) -> tuple[Tally, float]:
    return _timed(_unpacked(scene), seeds, called_off)


def _timed(scene: Scene, seeds: list[int], halted: Callable[[], object]) -> tuple[Tally, float]:
    start = time.perf_counter()
    return play(scene, seeds, halted), time.perf_counter() - start
