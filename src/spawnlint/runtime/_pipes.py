"""Drain a child's output without ever blocking on it."""

import os
import select
import sys
import time
from collections.abc import Callable
from typing import IO

from ._capture import Capture

_CHUNK_SIZE = 1 << 16


class Pipes:
    def __init__(self, captures: dict[IO[bytes], Capture], wants_output: Callable[[], bool]) -> None:
        self.open = {pipe.fileno(): capture for pipe, capture in captures.items()}
        self._wants_output = wants_output

    def drain(self, wait: float) -> None:
        if self._wants_output():
            self._read_once(wait)
        else:  # the pipes fill, which holds the child back
            time.sleep(min(wait, 0.001))

    def drain_for(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (remaining := deadline - time.monotonic()) > 0:
            self.drain(remaining)

    def drain_buffered(self) -> None:
        """Take what is already in the pipes. Bounded, because a process that escaped may write for ever."""
        for _ in range(64):
            if not self._read_once(0):
                return

    def _read_once(self, wait: float) -> bool:
        """Read from each pipe that is ready within `wait` seconds, and say whether any was."""
        ready = _ready(list(self.open), wait)
        for descriptor in ready:
            if chunk := os.read(descriptor, _CHUNK_SIZE):
                self.open[descriptor].add(chunk)
            else:
                del self.open[descriptor]
        return bool(ready)


if sys.platform == "win32":
    import _winapi
    import msvcrt

    def _ready(descriptors: list[int], wait: float) -> list[int]:
        # Windows cannot wait on an anonymous pipe, only peek into it.
        ready = [descriptor for descriptor in descriptors if _would_not_block(descriptor)]
        if not ready:
            time.sleep(min(wait, 0.001))
        return ready

    def _would_not_block(descriptor: int) -> bool:
        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0])
        except BrokenPipeError:
            return True

else:

    def _ready(descriptors: list[int], wait: float) -> list[int]:
        poller = select.poll()  # select() fails on descriptors above 1023
        for descriptor in descriptors:
            poller.register(descriptor, select.POLLIN)
        return [descriptor for descriptor, _ in poller.poll(wait * 1000)]
