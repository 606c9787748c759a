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
from scathe.game.encounter import MAX_SEED, Encounter, Outcome, Scene, Setup
from scathe.game.lab.cast import PARTY
from scathe.game.lab.dungeon import Dungeon
from scathe.game.lab.luck import Luck, finish_counting_luck
from scathe.game.lab.results import Results
from scathe.game.lab.veterans import walk
from scathe.game.lab.workers import MAX_JOBS, called_off, cores, workers

MAX_FIGHTS = 10**9
# The gap between the seeds of one series of fights, so that series from different short seeds share no fight.
STRIDE = 1_000_000
# The gap between the seeds of one party's fights in a dungeon, which is more than those of all the runs span.
_DUNGEON_STRIDE = 2**52
_BATCH_SECONDS, _LARGEST_BATCH, _BATCHES_A_WORKER = 0.15, 500, 4
# How long to wait for a worker before looking whether the work has been stopped.
_WAIT_SECONDS = 0.05

T = TypeVar("T", bound=Sized)
Halted = Callable[[], object]
# Does the pieces of work with these numbers, or the first few if it is halted. It must pickle.
Task = Callable[[range, Halted], T]
# A task's index, the result of some of its numbers, and the seconds that they took.
_Batch = tuple[int, T, float]


class Options(TypedDict, total=False):
    """The keywords of every lab function. `Scheduler` says what they mean."""

    seed: int
    jobs: int | None
    executor: Executor | None
    progress: Callable[[int, int], object] | None
    stop: Event | None
    setup: Setup | None


@dataclass(frozen=True)
class Series:
    """Fights with their seeds. Number i, from 0, has the seed `seed + i * STRIDE`, whoever runs it."""

    seed: int
    setup: Setup | None = None

    def seed_of(self, number: int) -> int:
        return (self.seed + number * STRIDE) % (MAX_SEED + 1)

    def start(self, scene: Scene, number: int, fought: int = 0) -> Encounter:
        """`fought` counts the party's earlier fights in a dungeon."""
        seed = (self.seed_of(number) + fought * _DUNGEON_STRIDE) % (MAX_SEED + 1)
        return Encounter(scene, seed=seed, private=True, history=False, setup=self.setup)

    def play(self, scene: Scene, number: int, finish: Callable[[Encounter, int], object]) -> Iterator[Encounter]:
        """The fights of one run through a dungeon, each after `finish` has played it. Any other scene is one fight.

        `finish` is also told how many fights came before.
        """

        def played(room: Scene, fought: int) -> Encounter:
            finish(fight := self.start(room, number, fought), fought)
            return fight

        return walk(scene, played) if isinstance(scene, Dungeon) else iter([played(scene, 0)])


@dataclass
class Scheduler:
    """Use it in a `with` block, which keeps its workers from one round of fights to the next.

    With no `executor`, `jobs` is the number of worker processes to start; by default the fights run in this thread.
    With one, it is how many of its workers to keep busy; by default one for each core here.
    `progress` is told the fights done and planned. Setting `stop` ends the work with the fights so far.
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

    def results(self, scenes: Sequence[Scene], numbers: Sequence[range]) -> list[Results]:
        """For each scene, who wins each of these fights, and with what luck."""
        found = [Results() for _ in scenes]
        for index, batch in self.batches(lambda index: partial(_results, scenes[index], self.series), numbers):
            found[index].extend(batch)
        return found

    def batches(self, task: Callable[[int], Task[T]], numbers: Sequence[range]) -> Generator[tuple[int, T], None, None]:
        """Do these numbers of each task. Yields a task's index and the result of its next few."""
        self.planned = max(self.planned, self.done + sum(map(len, numbers)))
        cuts = self._cut(numbers)
        if self.executor is None:
            results: Iterator[_Batch[T] | None] = ((i, *_timed(task(i), cut, self.stopped)) for i, cut in cuts)
        else:
            results = self._shared(self.executor, task, cuts, _WAIT_SECONDS)
        for index, result, seconds in filter(None, results):
            if not len(result):
                continue
            self._resize(len(result), seconds)
            self.done += len(result)
            if self.progress is not None:
                self.progress(self.done, self.planned)
            yield index, result

    def without_waiting(self, task: Task[T], numbers: range) -> Generator[T | None, None, None]:
        """Do these numbers of a task for a window, which must not block. It needs no `with`: closing it stops the work.

        Yields the results that are ready, and then None, over and over. With no workers, each result is one number's.
        """
        with workers(self.jobs or cores(), wait=False) as executor:
            if executor is None:
                for number in numbers:
                    yield task(range(number, number + 1), self.stopped)
                    yield None
                return
            for batch in self._shared(executor, lambda _: task, self._cut([numbers]), 0):
                if batch is None:
                    yield None
                else:
                    _, result, seconds = batch
                    self._resize(len(result), seconds)
                    yield result

    def _resize(self, done: int, seconds: float) -> None:
        """Size the next batches by how long the last one took. No result depends on their size."""
        fitting = int(_BATCH_SECONDS * done / max(seconds, 1e-6))
        self._size = max(1, min(fitting, 4 * self._size, _LARGEST_BATCH))

    def _cut(self, numbers: Sequence[range]) -> Iterator[tuple[int, range]]:
        """Cut the numbers into batches. The tasks take turns, so that each has results if the work is stopped."""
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
        self, executor: Executor, task: Callable[[int], Task[T]], cuts: Iterator[tuple[int, range]], timeout: float
    ) -> Iterator[_Batch[T] | None]:
        """Have the workers do the batches. Yields None each time that the next is not ready within `timeout` seconds.

        Results come in the order given out. In the order finished, work that was stopped would favour short fights.
        """
        out: deque[tuple[int, Future[tuple[T, float]]]] = deque()
        most = (self.jobs or cores()) * _BATCHES_A_WORKER
        try:
            while not self.stopped():
                while len(out) < most and (cut := next(cuts, None)):
                    out.append((cut[0], executor.submit(_work, pickle.dumps(task(cut[0])), cut[1])))
                if not out:
                    return
                try:
                    result, seconds = out[0][1].result(timeout=timeout)
                except TimeoutError:
                    if out[0][1].done() and out[0][1].exception():
                        out[0][1].result()  # the batch itself failed
                    yield None
                    continue
                yield out.popleft()[0], result, seconds
        finally:
            for _, future in out:
                future.cancel()


def _play(
    play: Callable[[Iterable[Encounter], Halted], T], scene: Scene, series: Series, numbers: range, halted: Halted
) -> T:
    return play((series.start(scene, number) for number in numbers), halted)


def _results(scene: Scene, series: Series, numbers: range, halted: Halted) -> Results:
    found = Results()
    for number in numbers:
        luck: Luck = {}
        *_, last = series.play(scene, number, partial(finish_counting_luck, halted, luck))
        if last.outcome is None:
            break
        found.append(code_of(scene, last.outcome.winner), luck)
    return found


def rounds(first: int, most: int) -> Iterator[range]:
    """The numbers of a first round of fights, and then of half as many again each time, up to `most` in all."""
    done = 0
    while done < most:
        yield (numbers := range(done, min(most, max(first, done * 3 // 2))))
        done = numbers.stop


def finish(fight: Encounter, halted: Halted) -> Outcome | None:
    """The AI plays it to its end, unless it is halted first."""
    while fight.current and not halted():
        fight.step()
    return fight.outcome


def outcomes_of(fights: Iterable[Encounter], halted: Halted) -> list[Outcome]:
    found = []
    for fight in fights:
        if (outcome := finish(fight, halted)) is None:
            break
        found.append(outcome)
    return found


def code_of(scene: Scene, winner: str | None) -> int:
    """How `Results` writes a winner. In a dungeon, whoever beats the party is its opponent."""
    if winner is None:
        return 0
    return 1 + (winner != PARTY) if isinstance(scene, Dungeon) else min(255, scene.sides.index(winner) + 1)


# A worker keeps the tasks that it was sent, since each scene remembers its paths and its plans of hits.
_unpacked: Callable[[bytes], Task[Any]] = lru_cache(maxsize=16)(pickle.loads)


def _work(task: bytes, numbers: range) -> tuple[Any, float]:
    return _timed(_unpacked(task), numbers, called_off)


def _timed(task: Task[T], numbers: range, halted: Halted) -> tuple[T, float]:
    start = time.perf_counter()
    return task(numbers, halted), time.perf_counter() - start
