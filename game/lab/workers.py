"""Worker processes. `multiprocessing` is imported only when they start, since Python in a browser lacks it."""

import os
import sys
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from typing import Any

MAX_JOBS = 61 if os.name == "nt" else 1024
# In a worker, the flag by which its parent calls the work off.
parent_flag: Any = None


def cores() -> int:
    """How many cores this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_JOBS)


def called_off() -> bool:
    return parent_flag is not None and bool(parent_flag.value)


def workers(jobs: int, *, wait: bool = True) -> AbstractContextManager[Executor | None]:
    """A pool of so many workers, for a `with` block. Leaving the block stops them, and with `wait` sees them exit.

    A frozen game gets None and does the work itself: each of its workers would be the whole game, launched again.
    """
    if getattr(sys, "frozen", False):
        return nullcontext()
    from scathe.game.lab.pool import pool

    return pool(jobs, wait)
