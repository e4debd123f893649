"""Running batches of work in other processes, and surviving the death of one.

`concurrent.futures` cannot tell which job killed a worker, and leaves workers behind a killed parent.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from typing import TYPE_CHECKING, Any, TypeVar

from spawnlint.signals import uninterrupted

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

Job = TypeVar("Job")
Result = TypeVar("Result")
_MOST_WORKERS = 16


def run_batches(
    work: Callable[[list[Job]], list[Result]],
    batches: Iterator[list[Job]],
    cores: int,
    start_method: str,
    on_progress: Callable[[int], None],
    on_crash: Callable[[Job], list[Result]],
    last_words: tuple[Callable[[], bytes], Callable[[bytes | None], None]] | None = None,
) -> list[Result]:
    """At the end each worker runs the first of `last_words`, and the second gets the answer, or None."""
    results: list[Result] = []
    workers = _Workers(start_method)
    ready = deque[list[Job]]()  # taken from `batches` ahead of need, or to be tried again
    busy: dict[Connection, list[Job]] = {}
    idle: list[Connection] = []
    try:
        while True:
            if not ready and (batch := next(batches, None)):
                ready.append(batch)
            if ready and len(busy) < min(cores, _MOST_WORKERS):
                worker = idle.pop() if idle else workers.start()
                busy[worker] = ready.popleft()
                with suppress(OSError):  # if it has died, reading says so
                    worker.send((work, busy[worker]))
                continue
            if not busy:
                if last_words:
                    workers.ask_each(*last_words)
                return results
            answered = wait(list(busy))
            for worker in [each for each in busy if each in answered]:
                batch = busy.pop(worker)
                try:
                    results += worker.recv()
                    idle.append(worker)
                except (EOFError, OSError):
                    if len(batch) > 1:
                        ready.extend([job] for job in batch)
                        continue
                    results += on_crash(batch[0])
                on_progress(len(batch))
    finally:
        workers.stop()


class _Workers:
    def __init__(self, start_method: str) -> None:
        self._start_method = start_method
        self._processes: dict[Connection, BaseProcess] = {}
        os.environ["PYTHONSAFEPATH"] = "1"  # or a spawned worker would import from the folder being checked

    def start(self) -> Connection:
        context: Any = multiprocessing.get_context(self._start_method)
        ours, theirs = context.Pipe()
        inherited = [ours, *self._processes] if self._start_method == "fork" else []
        process = context.Process(target=_serve, args=(theirs, inherited))
        # Ctrl-C while a worker starts would be lost in a fork hook, or print its traceback.
        with uninterrupted("SIGINT"):
            process.start()
            self._processes[ours] = process
        theirs.close()
        connection: Connection = ours
        return connection

    def ask_each(self, question: Callable[[], bytes], on_answer: Callable[[bytes | None], None]) -> None:
        for connection in self._processes:
            with suppress(OSError):  # if it has died, reading says so
                connection.send((question,))
        for connection in self._processes:
            try:
                answer = connection.recv()
            except (EOFError, OSError):
                answer = None
            on_answer(answer)

    def stop(self) -> None:
        for process in self._processes.values():
            process.kill()  # it holds nothing but memory
        for connection, process in self._processes.items():
            process.join()
            connection.close()


def _serve(parent: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    gc.disable()
    gc.freeze()  # a collection would copy every page that is shared with the parent
    for connection in inherited:
        connection.close()  # so that the pipe ends when the parent does
    with suppress(EOFError, OSError):
        while True:
            work, *arguments = parent.recv()
            parent.send(work(*arguments))
