"""Answers the window's questions a few milliseconds at a time, between frames and with no thread."""

import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar, TypeVarTuple

from scathe.game.encounter import Encounter

T = TypeVar("T")
Args = TypeVarTuple("Args")
SECONDS_A_FRAME = 0.004

# A job is a generator that yields better and better answers. In between it yields None often, to let a frame be drawn.
Job = Iterator[T | None]


@dataclass
class _Task:
    job: Job[Any]
    answer: Any = None
    done: bool = False


class Forecaster:
    """Remembers each answer until the fight changes. It works only on what the last frame asked for."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, _Task] = {}
        self._wanted: dict[Hashable, _Task] = {}

    def clear(self) -> None:
        self._tasks, self._wanted = {}, {}

    def begin_frame(self) -> None:
        self._wanted = {}

    def ask(self, job: Callable[[Encounter, *Args], Job[T]], fight: Encounter, *args: *Args) -> T | None:
        """The best answer so far, or None if there is none yet."""
        key = job, args
        if key not in self._tasks:
            self._tasks[key] = _Task(job(fight, *args))
        self._wanted[key] = self._tasks[key]
        answer: T | None = self._tasks[key].answer
        return answer

    @property
    def busy(self) -> bool:
        return not all(task.done for task in self._wanted.values())

    def work(self) -> bool:
        """Do one frame's share. Returns whether there is a new answer."""
        deadline, answered = time.perf_counter() + SECONDS_A_FRAME, False
        while due := [task for task in self._wanted.values() if not task.done]:
            # Every question gets a first answer before any gets a better one.
            task = min(due, key=lambda task: task.answer is not None)
            try:
                if (answer := next(task.job)) is not None:
                    task.answer, answered = answer, True
            except StopIteration:
                task.done = True
            if time.perf_counter() > deadline:
                break
        return answered
