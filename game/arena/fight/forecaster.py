"""Answers the window's questions a few milliseconds at a time, between frames and with no thread."""

import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar, TypeVarTuple

from scathe.game.encounter import Encounter

T = TypeVar("T")
Args = TypeVarTuple("Args")
SECONDS_A_FRAME = 0.004


class Pause(Enum):
    """What a job yields when it has no new answer."""

    BRIEF = "more work follows, and may wait for the next frame"
    UNTIL_IDLE = "the next piece of work may outlast a frame, so it waits for a pause in the input"


# A job is a generator that yields better and better answers, and pauses often.
Job = Iterator[T | Pause]


@dataclass
class _Task:
    job: Job[Any] | None
    answer: Any = None
    needs_idle: bool = False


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
        return any(task.job for task in self._wanted.values())

    def work(self, *, idle: bool) -> bool:
        """Do one frame's share. Returns whether there is a new answer."""
        deadline, answered, steps = time.perf_counter() + SECONDS_A_FRAME, False, 0
        while time.perf_counter() <= deadline or not steps:
            due = [task for task in self._wanted.values() if task.job and (idle or not task.needs_idle)]
            if not due:
                break
            # Every question gets a first answer before any gets a better one.
            task = min(due, key=lambda task: task.answer is not None)
            assert task.job is not None
            job, task.job, steps = task.job, None, steps + 1  # one that raises is over
            if (result := next(job, None)) is not None:
                task.job, task.needs_idle = job, result is Pause.UNTIL_IDLE
                if not isinstance(result, Pause):
                    task.answer, answered = result, True
        return answered
