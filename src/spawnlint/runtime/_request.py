"""The options of one call, checked before anything starts."""

import codecs
import locale
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any, Protocol

from ._capture import Capture, Codec, Listener, TailCapture
from ._launch import Argument, StrPath
from ._limits import Limits, require_positive_integer

DEFAULT_GRACE = 2.0
DEFAULT_MAX_OUTPUT = 16 << 20

Bytes = bytes | bytearray | memoryview
Destination = IO[Any] | int | None


class Flag(Protocol):
    """A `threading.Event` or an `asyncio.Event`."""

    def is_set(self) -> bool: ...


@dataclass(frozen=True)
class Request:
    args: Sequence[Argument]
    timeout: float | None
    grace: float
    max_output: int | None
    check: bool = False
    input: Bytes | str | None = None
    input_pipe: bool = False
    stdout: Destination = subprocess.PIPE
    stderr: Destination = subprocess.PIPE
    on_stdout: Listener | None = None
    on_stderr: Listener | None = None
    keep_tail: bool = False
    cancel: Flag | None = None
    limits: Limits | None = None
    cwd: StrPath | None = None
    env: Mapping[str, str] | None = None
    text: bool = False
    encoding: str | None = None
    errors: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.args, str | bytes) or not isinstance(self.args, Sequence) or not self.args:
            raise ValueError(f"args must be a list of the program and its arguments, not {self.args!r}")
        if self.timeout is not None and not (_is_seconds(self.timeout) and self.timeout > 0):
            raise ValueError(
                f"timeout must be None or a positive, finite number of seconds, not {self.timeout!r}"
            )
        if not _is_seconds(self.grace):
            raise ValueError(
                f"grace must be zero or a positive, finite number of seconds, not {self.grace!r}"
            )
        if self.cancel is not None and not hasattr(self.cancel, "is_set"):
            raise ValueError(f"cancel must be a threading.Event, not {self.cancel!r}")
        if self.max_output is not None:
            require_positive_integer("max_output", self.max_output)
        _check_stream("stdout", self.stdout, self.on_stdout)
        _check_stream("stderr", self.stderr, self.on_stderr)

    @cached_property
    def codec(self) -> Codec | None:
        if not (self.text or self.encoding or self.errors):
            return None
        codec = Codec(self.encoding or locale.getpreferredencoding(False), self.errors or "strict")
        "".encode(codec.encoding)  # an unknown name should fail before the child runs, not after
        codecs.lookup_error(codec.errors)
        return codec

    def input_bytes(self) -> bytes | None:
        if self.input is None:
            return None
        if self.codec:
            if not isinstance(self.input, str):
                raise TypeError(f"input must be str in text mode, not {type(self.input).__name__}")
            return self.input.replace("\n", os.linesep).encode(*self.codec)
        if not isinstance(self.input, Bytes):
            raise TypeError(f"input must be bytes unless text=True, not {type(self.input).__name__}")
        return bytes(self.input)

    def capture(self, listener: Listener | None) -> Capture:
        kind = TailCapture if self.keep_tail else Capture
        return kind(self.max_output or sys.maxsize, self.codec, listener)


def _check_stream(name: str, destination: object, listener: object) -> None:
    if not (isinstance(destination, int | None) or hasattr(destination, "fileno")):
        raise ValueError(
            f"{name} must be None, a file or a constant of subprocess, not {destination!r}; "
            f"a callback goes in on_{name}"
        )
    if listener is not None and not callable(listener):
        raise ValueError(f"on_{name} must be a function, not {listener!r}")
    if listener is not None and destination != subprocess.PIPE:
        raise ValueError(f"on_{name} hears only captured output: leave out {name}")


def _is_seconds(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= sys.float_info.max
