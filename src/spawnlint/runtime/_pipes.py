"""Drain a child's output without ever blocking on it."""

import io
import os
import select
import sys
import time
from dataclasses import dataclass, field
from typing import IO

_CHUNK_SIZE = 1 << 16


@dataclass
class Capture:
    """The first `room` bytes of a stream; the rest is read and dropped."""

    room: int
    # Unlike a list of chunks, it gives up its bytes without a second copy.
    kept: io.BytesIO = field(default_factory=io.BytesIO)
    overflowed: bool = False

    def add(self, chunk: bytes) -> None:
        if len(chunk) > self.room:
            self.overflowed = True
            chunk = chunk[: self.room]
        self.room -= self.kept.write(chunk)


class Pipes:
    def __init__(self, captures: dict[IO[bytes], Capture]) -> None:
        self.open = {pipe.fileno(): capture for pipe, capture in captures.items()}

    def drain(self, wait: float) -> bool:
        """Read once from each pipe that is ready within `wait` seconds, and say whether any was."""
        ready = _ready(list(self.open), wait)
        for descriptor in ready:
            if chunk := os.read(descriptor, _CHUNK_SIZE):
                self.open[descriptor].add(chunk)
            else:
                del self.open[descriptor]
        return bool(ready)

    def drain_for(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (remaining := deadline - time.monotonic()) > 0:
            self.drain(remaining)

    def drain_buffered(self) -> None:
        """Take what is already in the pipes. Bounded, because a process that escaped may write for ever."""
        for _ in range(64):
            if not self.drain(0):
                return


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
