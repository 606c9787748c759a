"""Worker processes. Nothing here needs them at import, since a browser has none."""

import os
from concurrent.futures import Executor
from contextlib import AbstractContextManager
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


def workers(jobs: int) -> AbstractContextManager[Executor]:
    from scathe.game.lab.pool import pool

    return pool(jobs)
