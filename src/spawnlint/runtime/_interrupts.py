"""Turn Ctrl-C and interpreter exit into a request to stop, which a call meets at a safe point."""

import atexit
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

_Handler = Callable[[int, FrameType | None], Any]

# The signals whose handlers commonly raise.
_SIGNALS = [signal.SIGINT, signal.SIGTERM]
if sys.platform != "win32":
    _SIGNALS += [signal.SIGHUP, signal.SIGALRM]

_in_flight: set["Interrupts"] = set()
_exiting_thread: int | None = None


class Interrupts:
    """Within this block, signal handlers run on time but what they raise is held until the end.

    No `try` can do that job: an exception between fork and the assignment of its result loses the pid.
    """

    def __init__(self) -> None:
        self._held: list[BaseException] = []
        self._replaced: list[tuple[int, _Handler, _Handler]] = []
        self._holder: int | None = os.getpid()

    def __enter__(self) -> "Interrupts":
        try:
            if threading.current_thread() is threading.main_thread():
                for number in _SIGNALS:
                    if callable(handler := signal.getsignal(number)):
                        stand_in = partial(self._run_handler, handler)
                        self._replaced.append((number, handler, stand_in))
                        signal.signal(number, stand_in)
            _in_flight.add(self)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        _in_flight.discard(self)
        self._holder = None
        for number, handler, stand_in in reversed(self._replaced):
            if signal.getsignal(number) is stand_in:  # a handler may have installed its successor
                signal.signal(number, handler)
        self._replaced.clear()
        if self._held:
            raise self._held[0]

    def stop_requested(self) -> bool:
        # The exiting thread itself may still run children, from a later exit handler.
        return bool(self._held) or _exiting_thread not in (None, threading.get_ident())

    def repeated(self) -> bool:
        return len(self._held) > 1

    def _run_handler(self, handler: _Handler, number: int, frame: FrameType | None) -> None:
        try:
            cancellations = _task_cancellations()
            handler(number, frame)
            # The handler of `asyncio.run` raises nothing: it cancels a task, and we block that task's loop.
            if self._holder == os.getpid() and _task_cancellations() > cancellations:
                raise sys.modules["asyncio"].CancelledError
        except BaseException as error:
            if self._holder != os.getpid():  # the block is over, or this is a forked copy of the caller
                raise
            self._held.append(error)


def _task_cancellations() -> int:
    try:
        return sum(task.cancelling() for task in sys.modules["asyncio"].all_tasks())
    except (KeyError, AttributeError, RuntimeError):  # asyncio is not loaded yet, or no loop is running
        return 0


@atexit.register
def _stop_calls_in_flight() -> None:
    """Daemon threads still run during exit handlers, so each call stops its own tree, all in parallel."""
    global _exiting_thread
    _exiting_thread = threading.get_ident()
    calls = _in_flight.copy()
    with Interrupts():
        while not calls.isdisjoint(_in_flight.copy()):
            time.sleep(0.005)


def _forget_parents_calls() -> None:
    global _exiting_thread
    _exiting_thread = None
    _in_flight.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_parents_calls)
