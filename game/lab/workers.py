"""Worker processes. Nothing here needs them at import, since a browser has none."""

import os
import sys
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from typing import Any

MAX_JOBS = 61 if os.name == "nt" else 1024
# In a worker, the flag by which its parent calls the work off.
parent_flag: Any = None


def cores() -> int:
    """How many this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_JOBS)


def called_off() -> bool:
    return parent_flag is not None and bool(parent_flag.value)


def can_start_workers() -> bool:
    """A frozen game has no Python to start: each worker would be the game, launched again."""
    return not getattr(sys, "frozen", False)


def workers(jobs: int) -> AbstractContextManager[Executor | None]:
    """None where there can be no workers. The caller then does the work, with the same results."""
    if not can_start_workers():
        return nullcontext()
    from scathe.game.lab.pool import pool

    return pool(jobs)
