"""Reading the editor's messages ahead of their turn, so that a cancelled request is never started."""

from __future__ import annotations

import io
import json
import re
import threading
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_MOST_WAITING = 4 << 20  # bytes; each change carries the whole text


class Inbox(io.RawIOBase):
    """The bytes of `stream`, unchanged. `cancelled` has the ids that any message so far has cancelled."""

    def __init__(self, stream: BinaryIO) -> None:
        self.cancelled: set[int | str] = set()
        self._waiting, self._size = deque[memoryview](), 0
        self._has_ended = False
        self._changed = threading.Condition()
        threading.Thread(target=self._read_ahead, args=(stream,), daemon=True).start()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WriteableBuffer, /) -> int:
        with self._changed, memoryview(buffer) as target:
            self._changed.wait_for(lambda: self._waiting or self._has_ended)
            if not self._waiting:
                return 0
            message = self._waiting.popleft()
            count = min(len(message), len(target))
            target[:count] = message[:count]
            if count < len(message):
                self._waiting.appendleft(message[count:])
            self._size -= count
            self._changed.notify_all()
            return count

    def _read_ahead(self, stream: BinaryIO) -> None:
        try:
            length = 0
            for line in stream:
                if header := re.match(rb"Content-Length: (\d+)", line):
                    length = int(header[1])
                elif not line.strip():
                    line, length = line + stream.read(length), 0
                    self._note_cancellation(line)
                with self._changed:
                    self._changed.wait_for(lambda: self._size < _MOST_WAITING)
                    self._waiting.append(memoryview(line))
                    self._size += len(line)
                    self._changed.notify_all()
        finally:
            with self._changed:
                self._has_ended = True
                self._changed.notify_all()

    def _note_cancellation(self, body: bytes) -> None:
        if len(body) < 1000 and b"cancelRequest" in body:
            with suppress(ValueError, LookupError, TypeError):  # pygls reports a malformed message
                if (message := json.loads(body))["method"] == "$/cancelRequest":
                    self.cancelled.add(message["params"]["id"])
