"""The lab's own worker processes, which leave Ctrl-C to their parent and never outlive it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from scathe.components import ScatheError
from scathe.game.lab import workers


class _Pool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Block Ctrl-C while submitting. That may start a worker, which inherits the block and so starts safely."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(fn, *args, **kwargs)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def pool(jobs: int, wait: bool) -> Iterator[Executor]:
    """The workers are spawned, never forked, because the caller may have threads or a window."""
    context = multiprocessing.get_context("spawn")
    flag = context.RawValue("b", 0)
    executor = _Pool(jobs, context, _begin_work, (flag,))
    try:
        yield executor
    except BrokenExecutor:
        raise ScatheError(
            'a worker process died; a script that starts workers must run under `if __name__ == "__main__":`'
        ) from None
    finally:
        flag.value = 1
        executor.shutdown(wait)


def _begin_work(flag: Any) -> None:
    workers.parent_flag = flag
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
