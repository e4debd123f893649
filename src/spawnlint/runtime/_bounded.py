"""`run_bounded`: run a program within bounds of time, output and resources."""

import codecs
import io
import locale
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import IO, Any, Generic, Literal, TypeVar, overload

from ._interrupts import Interrupts
from ._launch import Argument, StrPath, launch, new_marker
from ._limits import Limits, by_resource_name, require_positive_integer
from ._pipes import Capture, Pipes
from ._tree import ProcessTree
from ._with_input_file import input_file

DEFAULT_GRACE = 2.0
DEFAULT_MAX_OUTPUT = 16 << 20

# How soon a cancellation, or an exit that leaves the pipes open, is noticed.
_TICK = 0.02

Output = TypeVar("Output", str, bytes)
_Bytes = bytes | bytearray | memoryview
_Ending = Literal["finished", "timed out", "cancelled", "pipe held"]


@dataclass(frozen=True)
class BoundedResult(Generic[Output]):
    """`returncode` is `None` if the child was never started, or could not be killed."""

    returncode: int | None
    stdout: Output
    stderr: Output
    timed_out: bool
    cancelled: bool
    truncated: bool
    duration: float


@overload
def run_bounded(
    args: Sequence[Argument],
    *,
    timeout: float,
    input: _Bytes | None = ...,
    cancel: threading.Event | None = ...,
    grace: float = ...,
    max_output: int = ...,
    limits: Limits | None = ...,
    cwd: StrPath | None = ...,
    env: Mapping[str, str] | None = ...,
    text: Literal[False] = ...,
) -> BoundedResult[bytes]: ...
@overload
def run_bounded(
    args: Sequence[Argument],
    *,
    timeout: float,
    input: str | None = ...,
    cancel: threading.Event | None = ...,
    grace: float = ...,
    max_output: int = ...,
    limits: Limits | None = ...,
    cwd: StrPath | None = ...,
    env: Mapping[str, str] | None = ...,
    text: bool = ...,
    encoding: str | None = ...,
    errors: str | None = ...,
) -> BoundedResult[str]: ...
def run_bounded(
    args: Sequence[Argument],
    *,
    timeout: float,
    input: _Bytes | str | None = None,
    cancel: threading.Event | None = None,
    grace: float = DEFAULT_GRACE,
    max_output: int = DEFAULT_MAX_OUTPUT,
    limits: Limits | None = None,
    cwd: StrPath | None = None,
    env: Mapping[str, str] | None = None,
    text: bool = False,
    encoding: str | None = None,
    errors: str | None = None,
) -> BoundedResult[Any]:
    """Run `args`, keeping up to `max_output` bytes of each output stream.

    On timeout, `cancel`, an exception or interpreter exit, the child and its descendants get TERM, and
    KILL after `grace` seconds. A failed child is a result; a failed launch raises as in `subprocess.run`.
    """
    require_positive_integer("max_output", max_output)
    if not (text or encoding or errors):
        if not isinstance(input, _Bytes | None):
            raise TypeError(f"input must be bytes unless text=True, not {type(input).__name__}")
        data = None if input is None else bytes(input)
    else:
        if not isinstance(input, str | None):
            raise TypeError(f"input must be str in text mode, not {type(input).__name__}")
        encoding = encoding or locale.getpreferredencoding(False)
        errors = errors or "strict"
        "".encode(encoding)  # an unknown name should fail before the child runs, not after
        codecs.lookup_error(errors)
        data = None if input is None else input.replace("\n", os.linesep).encode(encoding, errors)

    result = supervise(
        args,
        timeout=timeout,
        input=data,
        cancel=cancel,
        grace=grace,
        stdout=Capture(max_output),
        stderr=Capture(max_output),
        limits=limits,
        cwd=cwd,
        env=env,
    )
    if not (encoding and errors):
        return result
    # A stream that we cut short may end within a character.
    complete = not (result.truncated or result.timed_out or result.cancelled)
    decoded: Any = {
        "stdout": _decode(result.stdout, encoding, errors, complete),
        "stderr": _decode(result.stderr, encoding, errors, complete),
    }
    return replace(result, **decoded)


def supervise(
    args: Sequence[Argument],
    *,
    timeout: float,
    input: bytes | None,
    cancel: threading.Event | None,
    grace: float,
    stdout: Capture,
    stderr: Capture,
    limits: Limits | None,
    cwd: StrPath | None,
    env: Mapping[str, str] | None,
) -> BoundedResult[bytes]:
    """The life of one child, from checking the request to reaping."""
    _check_request(args, timeout, grace, cancel)
    resources = by_resource_name(limits)
    started = time.monotonic()
    with Interrupts() as interrupts, ExitStack() as cleanup:

        def cancelled() -> bool:
            return interrupts.stop_requested() or (cancel is not None and cancel.is_set())

        if cancelled():
            return BoundedResult(None, b"", b"", timed_out=False, cancelled=True, truncated=False, duration=0)

        stdin = subprocess.DEVNULL if input is None else cleanup.enter_context(input_file(input))
        marker = new_marker()
        child = launch(
            args,
            stdin=subprocess.PIPE if stdin is None else stdin,
            cwd=cwd,
            env=env,
            marker=marker,
            limits=resources,
        )
        assert child.stdout and child.stderr
        pipes = Pipes(
            {cleanup.enter_context(child.stdout): stdout, cleanup.enter_context(child.stderr): stderr}
        )
        tree = ProcessTree(child, marker)
        ending = None
        try:
            if child.stdin and input is not None:
                feeder = threading.Thread(target=_feed, args=(child.stdin, input), daemon=True)
                feeder.start()
                cleanup.callback(feeder.join, grace)
            ending = _watch(child, tree, pipes, started + timeout, grace, cancelled)
        finally:
            if ending != "finished":
                tree.stop(grace, pause=pipes.drain_for, hurried=interrupts.repeated)
                pipes.drain_buffered()

    return BoundedResult(
        child.returncode,
        stdout.kept.getvalue(),
        stderr.kept.getvalue(),
        timed_out=ending == "timed out",
        cancelled=ending == "cancelled",
        truncated=stdout.overflowed or stderr.overflowed or ending == "pipe held" or bool(pipes.open),
        duration=time.monotonic() - started,
    )


def _watch(
    child: subprocess.Popen[bytes],
    tree: ProcessTree,
    pipes: Pipes,
    deadline: float,
    grace: float,
    cancelled: Callable[[], bool],
) -> _Ending:
    """Drain the output until the call must end. The child is reaped only for "finished"."""
    exited = False
    next_check = min(time.monotonic() + _TICK, deadline)
    nap = 0.00002
    while pipes.open or child.poll() is None:
        now = time.monotonic()
        if now >= next_check:
            if not exited and not tree.child_is_alive():
                exited, deadline = True, now + grace
                pipes.drain_buffered()
                continue
            if cancelled():
                return "cancelled"
            if now >= deadline:
                return "pipe held" if exited else "timed out"
            next_check = min(now + _TICK, deadline)
        if pipes.open:
            pipes.drain(next_check - now)
        else:
            # The pipes usually close a few microseconds before the exit status is there.
            time.sleep(min(nap, next_check - now))
            nap = min(nap * 2, _TICK)
    return "finished"


def _feed(pipe: IO[bytes], data: bytes) -> None:
    """The native transport, for where the input cannot be a file."""
    with suppress(OSError), pipe:  # the child may exit without reading
        unsent = memoryview(data)
        while unsent:
            unsent = unsent[pipe.write(unsent) :]


def _decode(data: bytes, encoding: str, errors: str, complete: bool) -> str:
    text = codecs.getincrementaldecoder(encoding)(errors).decode(data, final=complete)
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def _check_request(args: object, timeout: object, grace: object, cancel: object) -> None:
    if isinstance(args, str | bytes) or not isinstance(args, Sequence) or not args:
        raise ValueError(f"args must be a list of the program and its arguments, not {args!r}")
    if not _is_seconds(timeout) or timeout == 0:
        raise ValueError(f"timeout must be a positive, finite number of seconds, not {timeout!r}")
    if not _is_seconds(grace):
        raise ValueError(f"grace must be zero or a positive, finite number of seconds, not {grace!r}")
    if cancel is not None and not hasattr(cancel, "is_set"):
        raise ValueError(f"cancel must be a threading.Event, not {cancel!r}")


def _is_seconds(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= sys.float_info.max
