"""Running batches of work in other processes, and surviving the death of one."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from itertools import chain
from typing import TypeVar

from spawnlint.signals import uninterrupted

Job = TypeVar("Job")
Result = TypeVar("Result")
_MOST_WORKERS = 16
_QUEUED_PER_WORKER = 20  # bounds memory on any size of tree


def run_batches(
    work: Callable[[list[Job]], list[Result]],
    batches: Iterator[list[Job]],
    cores: int,
    start_method: str,
    on_progress: Callable[[int], None],
    on_crash: Callable[[Job], list[Result]],
) -> list[Result]:
    results: list[Result] = []
    os.environ["PYTHONSAFEPATH"] = "1"  # or a spawned worker would import from the folder being checked

    def run(batches: Iterator[list[Job]], workers: int) -> list[list[Job]]:
        """Returns the batches that were under way when a worker died, leaving later ones in `batches`."""
        queued: deque[tuple[list[Job], Future[list[Result]]]] = deque()

        def collect() -> None:
            results.extend(queued[0][1].result())
            on_progress(len(queued.popleft()[0]))

        pool = ProcessPoolExecutor(workers, multiprocessing.get_context(start_method), _start_worker)
        try:
            for batch in batches:
                queued.append((batch, Future()))
                # Ctrl-C while a worker starts would be lost in a fork hook, or print its traceback.
                with uninterrupted("SIGINT"):
                    queued[-1] = batch, pool.submit(work, batch)
                if len(queued) > _QUEUED_PER_WORKER * workers:
                    collect()
            while queued:
                collect()
        except BrokenProcessPool:
            pass
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.kill()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        while (
            queued and queued[0][1].done() and not queued[0][1].cancelled() and not queued[0][1].exception()
        ):
            collect()
        return [batch for batch, _ in queued]

    while lost := run(batches, min(cores, _MOST_WORKERS)):
        # A single worker takes them in order, so the first that it leaves undone is the cause.
        singles = iter([[job] for job in chain.from_iterable(lost)])
        while undone := run(singles, 1):
            results += on_crash(undone[0][0])
            on_progress(1)
            singles = iter([*undone[1:], *singles])
    return results


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    gc.disable()
    gc.freeze()  # a collection would copy every page that is shared with the parent
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would wait for ever for a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
