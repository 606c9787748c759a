"""Sharing work out in batches, and taking the results back in order."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache, partial
from threading import Event
from typing import Any, Self, TypedDict, TypeVar

from scathe.components import ScatheError
from scathe.components.errors import shown
from scathe.components.limits import whole
from scathe.game.encounter import MAX_SEED, Encounter, Scene, Setup
from scathe.game.lab.workers import MAX_JOBS, called_off, cores, workers

MAX_FIGHTS = 10**9
# Between the seeds of one run, so that runs from different short seeds share no fight.
STRIDE = 1_000_000
_BATCH_SECONDS, _LARGEST_BATCH, _BATCHES_A_WORKER = 0.15, 500, 4

T = TypeVar("T", bound=Sized)
Halted = Callable[[], object]
# Does the pieces of work with these numbers, or the first few if it is halted. It must pickle.
Task = Callable[[range, Halted], T]


class Options(TypedDict, total=False):
    """The keywords of every lab function. `Run` says what they mean."""

    seed: int
    jobs: int | None
    executor: Executor | None
    progress: Callable[[int, int], object] | None
    stop: Event | None
    setup: Setup | None


@dataclass(frozen=True)
class Series:
    """The fights of a run. Number i, from 0, has the seed `seed + i * STRIDE`, whoever runs it."""

    seed: int
    setup: Setup | None = None

    def seed_of(self, number: int) -> int:
        return (self.seed + number * STRIDE) % (MAX_SEED + 1)

    def start(self, scene: Scene, number: int) -> Encounter:
        return Encounter(scene, seed=self.seed_of(number), private=True, history=False, setup=self.setup)


@dataclass
class Run:
    """Use it in a `with` block, which keeps its workers from one round of fights to the next.

    With no `executor`, `jobs` is the number of worker processes to start; by default the fights run in this thread.
    With one, it is how many of its workers to keep busy; by default one for each core here.
    `progress` is told the fights done and planned. Setting `stop` ends the run with the fights so far.
    `setup` is that of `Encounter`. With workers it must pickle, as a function at the top of a module does.
    """

    seed: int = 0
    jobs: int | None = None
    executor: Executor | None = None
    progress: Callable[[int, int], object] | None = None
    stop: Event | None = None
    setup: Setup | None = None

    def __post_init__(self) -> None:
        self.seed = whole(self.seed, "a seed", 0, MAX_SEED)
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise ScatheError(f"executor must be a concurrent.futures executor, not {shown(self.executor)}")
        if self.jobs is not None:
            self.jobs = whole(self.jobs, "jobs", 1, MAX_JOBS if self.executor is None else 10**5)
        if self.executor is not None or (self.jobs or 1) > 1:
            try:
                pickle.dumps(self.setup)
            except (pickle.PicklingError, AttributeError, TypeError):
                raise ScatheError("with workers, setup must be a function at the top of a module") from None
        self.series = Series(self.seed, self.setup)
        self.done, self.planned, self._size, self._open = 0, 0, 1, ExitStack()

    def __enter__(self) -> Self:
        if self.executor is None and self.jobs is not None and self.jobs > 1:
            self.executor = self._open.enter_context(workers(self.jobs))
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def stopped(self) -> bool:
        return self.stop is not None and self.stop.is_set()

    def fights(self, play: Callable[[Iterable[Encounter], Halted], T], scene: Scene) -> Task[T]:
        """The task of handing this scene's fights to `play`."""
        return partial(_play, play, scene, self.series)

    def winners(self, scenes: Sequence[Scene], numbers: Sequence[range]) -> list[bytearray]:
        """For each scene, who wins each of these fights: the side's place in `scene.sides` from 1, or 0 for a draw."""
        found = [bytearray() for _ in scenes]
        for index, batch in self.batches(lambda index: self.fights(_winners, scenes[index]), numbers):
            found[index] += batch
        return found

    def batches(self, task: Callable[[int], Task[T]], numbers: Sequence[range]) -> Generator[tuple[int, T], None, None]:
        """Do these numbers of each task. Yields a task's index and the result of its next few."""
        self.planned = max(self.planned, self.done + sum(map(len, numbers)))
        cuts = self._cut(numbers)
        if self.executor is None:
            results: Iterator[tuple[int, T, float]] = ((i, *_timed(task(i), cut, self.stopped)) for i, cut in cuts)
        else:
            results = self._shared(self.executor, task, cuts)
        for index, result, seconds in results:
            if not len(result):
                continue
            # The size of a batch follows the clock. No result depends on it.
            fitting = int(_BATCH_SECONDS * len(result) / max(seconds, 1e-6))
            self._size = max(1, min(fitting, 4 * self._size, _LARGEST_BATCH))
            self.done += len(result)
            if self.progress is not None:
                self.progress(self.done, self.planned)
            yield index, result

    def _cut(self, numbers: Sequence[range]) -> Iterator[tuple[int, range]]:
        """The tasks take turns, so that a run that is stopped has something to say about each."""
        waiting = deque((index, left) for index, left in enumerate(numbers) if left)
        # A short round is still shared among all the workers.
        share = -(-sum(map(len, numbers)) // (self.jobs or cores()))
        while waiting and not self.stopped():
            index, left = waiting.popleft()
            size = min(self._size, share)
            if rest := left[size:]:
                waiting.append((index, rest))
            yield index, left[:size]

    def _shared(
        self, executor: Executor, task: Callable[[int], Task[T]], cuts: Iterator[tuple[int, range]]
    ) -> Iterator[tuple[int, T, float]]:
        """In the order given out: whichever finished first would favour short fights if the run were stopped."""
        out: deque[tuple[int, Future[tuple[T, float]]]] = deque()
        most = (self.jobs or cores()) * _BATCHES_A_WORKER
        try:
            while not self.stopped():
                while len(out) < most and (cut := next(cuts, None)):
                    out.append((cut[0], executor.submit(_work, pickle.dumps(task(cut[0])), cut[1])))
                if not out:
                    return
                try:
                    result, seconds = out[0][1].result(timeout=0.05)
                except TimeoutError:
                    if out[0][1].done() and out[0][1].exception():
                        out[0][1].result()  # the batch itself failed
                    continue
                yield out.popleft()[0], result, seconds
        finally:
            for _, future in out:
                future.cancel()


def _play(
    play: Callable[[Iterable[Encounter], Halted], T], scene: Scene, series: Series, numbers: range, halted: Halted
) -> T:
    return play((series.start(scene, number) for number in numbers), halted)


def _winners(fights: Iterable[Encounter], halted: Halted) -> bytearray:
    found = bytearray()
    for fight in fights:
        while (outcome := fight.outcome) is None:
            if halted():
                return found
            fight.step()
        found.append(code_of(fight.scene, outcome.winner))
    return found


def code_of(scene: Scene, winner: str | None) -> int:
    """How `Run.winners` writes a result."""
    return 0 if winner is None else min(255, scene.sides.index(winner) + 1)


# A worker keeps the tasks that it was sent, since each scene remembers its paths and its plans of hits.
_unpacked: Callable[[bytes], Task[Any]] = lru_cache(maxsize=16)(pickle.loads)


def _work(task: bytes, numbers: range) -> tuple[Any, float]:
    return _timed(_unpacked(task), numbers, called_off)


def _timed(task: Task[T], numbers: range, halted: Halted) -> tuple[T, float]:
    start = time.perf_counter()
    return task(numbers, halted), time.perf_counter() - start
