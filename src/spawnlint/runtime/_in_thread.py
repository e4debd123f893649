"""Supervise a child for asyncio. The work is done in a thread, so that a busy loop delays no timeout."""

import asyncio
import inspect
import threading
from collections import deque
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from ._capture import Listener
from ._request import Request
from ._supervise import BoundedResult, Control, supervise

# With this many pieces of output waiting for a slow listener, reading pauses.
_BACKLOG = 64


async def supervise_in_thread(request: Request) -> BoundedResult[Any]:
    call = _Call(request)
    # Not an executor: its queue would hold children back, and Python waits for its threads at exit.
    thread = threading.Thread(target=call.run, name="run_bounded_async", daemon=True)
    try:
        thread.start()
        await call.deliver_output()
    except BaseException as error:
        call.stop_requests += 1
        if thread.ident is None or isinstance(error, GeneratorExit):  # nothing to await, or no way to
            raise
        await call.wait_until_stopped()
        thread.join()
        raise
    thread.join()
    return call.outcome.result()


class _Call(Control):
    def __init__(self, request: Request) -> None:
        self.outcome: Future[BoundedResult[Any]] = Future()
        self._request = request
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._undelivered: deque[tuple[Listener, str | bytes]] = deque()

    def run(self) -> None:
        """In the thread."""
        try:
            stdout, stderr = (
                self._request.capture(listener and partial(self._hand_over, listener))
                for listener in (self._request.on_stdout, self._request.on_stderr)
            )
            self.outcome.set_result(supervise(self._request, stdout, stderr, self))
        except BaseException as error:
            self.outcome.set_exception(error)
        self._wake_task()

    def wants_output(self) -> bool:
        return len(self._undelivered) < _BACKLOG or self.stop_requests > 0

    async def deliver_output(self) -> None:
        while not self.outcome.done() or self._undelivered:
            if not self._undelivered:
                await self._next_change()
                continue
            listener, piece = self._undelivered.popleft()
            answer = listener(piece)
            # A child that writes without pause must not starve the other tasks.
            await (answer if inspect.isawaitable(answer) else asyncio.sleep(0))

    async def wait_until_stopped(self) -> None:
        while not self.outcome.done():
            try:
                await self._next_change()
            except asyncio.CancelledError:
                self.stop_requests += 1

    async def _next_change(self) -> None:
        await self._changed.wait()
        self._changed.clear()

    def _hand_over(self, listener: Listener, piece: str | bytes) -> None:
        if not self.stop_requests:
            self._undelivered.append((listener, piece))
            self._wake_task()

    def _wake_task(self) -> None:
        with suppress(RuntimeError):  # the loop has been closed
            self._loop.call_soon_threadsafe(self._changed.set)
