"""What becomes of one output stream: a bounded part is kept, and a listener hears all of it."""

import codecs
import io
from collections.abc import Callable
from typing import Any, NamedTuple

Listener = Callable[[Any], object]


class Codec(NamedTuple):
    encoding: str
    errors: str


class _TextDecoder:
    """Decodes a stream piece by piece, with the line ends of `subprocess`'s text mode."""

    def __init__(self, codec: Codec) -> None:
        self._errors = codec.errors
        self._characters = codecs.getincrementaldecoder(codec.encoding)(codec.errors)
        self._lines = io.IncrementalNewlineDecoder(None, translate=True)

    def decode(self, data: bytes) -> str:
        return self._lines.decode(self._characters.decode(data))

    def skip(self, data: bytes) -> None:
        """Pass over dropped bytes, to know where the next character starts."""
        self._characters.errors = "ignore"
        self._characters.decode(data)
        self._characters.errors = self._errors

    def finish(self, is_whole: bool) -> str:
        # A stream that we cut short may end within a character.
        return self._lines.decode(self._characters.decode(b"", final=is_whole), final=True)


class Capture:
    """Keeps the first `size` bytes of a stream."""

    def __init__(self, size: int, codec: Codec | None = None, listener: Listener | None = None) -> None:
        self.overflowed = False
        self.failure: BaseException | None = None  # of the listener; held until the child is stopped
        self._size = size
        self._head = io.BytesIO()  # unlike a list of chunks, it gives up its bytes without a second copy
        self._listener = listener
        self._kept_decoder = _TextDecoder(codec) if codec else None
        self._live_decoder = _TextDecoder(codec) if codec and listener else None
        self._is_whole = False

    def add(self, chunk: bytes) -> None:
        self._keep(chunk)
        if self._listener and not self.failure:
            try:
                if piece := self._live_decoder.decode(chunk) if self._live_decoder else chunk:
                    self._listener(piece)
            except BaseException as error:
                self.failure = error

    def finish(self, is_whole: bool) -> None:
        if self.failure:
            raise self.failure
        self._is_whole = is_whole
        if self._listener and self._live_decoder and (rest := self._live_decoder.finish(is_whole)):
            self._listener(rest)

    def value(self) -> str | bytes:
        data, reaches_end = self._kept()
        if not self._kept_decoder:
            return data
        return self._kept_decoder.decode(data) + self._kept_decoder.finish(self._is_whole and reaches_end)

    def _keep(self, chunk: bytes) -> None:
        room = self._size - self._head.tell()
        self.overflowed |= len(chunk) > room
        self._head.write(chunk[:room])

    def _kept(self) -> tuple[bytes, bool]:
        """The bytes, and whether they reach the end of what was read."""
        return self._head.getvalue(), not self.overflowed


class TailCapture(Capture):
    """Keeps the last `size` bytes of a stream."""

    def __init__(self, size: int, codec: Codec | None = None, listener: Listener | None = None) -> None:
        super().__init__(size, codec, listener)
        self._tail = bytearray()

    def _keep(self, chunk: bytes) -> None:
        self._tail += chunk
        if (excess := len(self._tail) - self._size) > 0:
            self.overflowed = True
            if self._kept_decoder:
                self._kept_decoder.skip(bytes(self._tail[:excess]))
            del self._tail[:excess]  # moves a pointer, not the bytes

    def _kept(self) -> tuple[bytes, bool]:
        return bytes(self._tail), True
