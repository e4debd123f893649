"""The life of one child, from its launch to its reaping."""

import math
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import IO, Any, Generic, TypeVar

from ._capture import Capture
from ._interrupts import Interrupts
from ._launch import launch, new_marker
from ._limits import by_resource_name
from ._pipes import Pipes
from ._request import Request
from ._tree import ProcessTree
from ._with_input_file import input_file

# How soon a cancellation, or an exit that leaves the pipes open, is noticed.
_TICK = 0.02

Output = TypeVar("Output", str, bytes)


@dataclass(frozen=True)
class BoundedResult(Generic[Output]):
    """`returncode` is `None` if the child was never started, or could not be killed.

    As in `subprocess.run`, a stream that was not captured is `None`.
    """

    returncode: int | None
    stdout: Output
    stderr: Output
    timed_out: bool
    cancelled: bool
    truncated: bool
    duration: float


class RunCancelled(subprocess.SubprocessError):
    """Raised under `check=True` when `cancel` stopped the child."""


class Ending(Enum):
    FINISHED = auto()
    TIMED_OUT = auto()
    CANCELLED = auto()
    PIPE_HELD = auto()  # the child has exited, but a descendant keeps its output open


class Control:
    """How a caller in another thread steers a call."""

    stop_requests = 0  # the second one skips the grace

    def wants_output(self) -> bool:
        return True


def supervise(request: Request, stdout: Capture, stderr: Capture, control: Control) -> BoundedResult[Any]:
    started = time.monotonic()
    returncode, ending, is_cut_off = _run(request, stdout, stderr, control)
    was_stopped = ending in (Ending.TIMED_OUT, Ending.CANCELLED)
    if was_stopped and returncode == 0:  # a tidy exit on TERM is no success
        returncode = -signal.SIGTERM.value
    for capture in stdout, stderr:
        capture.finish(is_whole=not (was_stopped or is_cut_off))
    result = BoundedResult[Any](
        returncode,
        stdout.value() if request.stdout == subprocess.PIPE else None,
        stderr.value() if request.stderr == subprocess.PIPE else None,
        timed_out=ending is Ending.TIMED_OUT,
        cancelled=ending is Ending.CANCELLED,
        truncated=stdout.overflowed or stderr.overflowed or is_cut_off,
        duration=time.monotonic() - started,
    )
    if request.check:
        _raise_for_failure(request, result)
    return result


def _raise_for_failure(request: Request, result: BoundedResult[Any]) -> None:
    if request.timeout is not None and result.timed_out:
        raise subprocess.TimeoutExpired(request.args, request.timeout, result.stdout, result.stderr)
    if result.cancelled or result.returncode is None:
        raise RunCancelled(f"Command {request.args!r} was cancelled")
    if result.returncode:
        raise subprocess.CalledProcessError(result.returncode, request.args, result.stdout, result.stderr)


def _run(
    request: Request, stdout: Capture, stderr: Capture, control: Control
) -> tuple[int | None, Ending, bool]:
    """Return the child's status, why the call ended, and whether output was left unread."""
    data, resources = request.input_bytes(), by_resource_name(request.limits)
    deadline = time.monotonic() + (request.timeout or math.inf)
    with Interrupts() as interrupts, ExitStack() as cleanup:

        def cancelled() -> bool:
            if interrupts.stop_requested() or control.stop_requests or stdout.failure or stderr.failure:
                return True
            return request.cancel is not None and request.cancel.is_set()

        def hurried() -> bool:
            return interrupts.repeated() or control.stop_requests > 1

        if cancelled():
            return None, Ending.CANCELLED, False

        stdin: IO[bytes] | int = subprocess.DEVNULL
        if request.input_pipe:
            stdin = subprocess.PIPE
        elif data is not None:
            stdin = cleanup.enter_context(input_file(data)) or subprocess.PIPE
        marker = new_marker()
        child = launch(
            request.args,
            env=request.env,
            marker=marker,
            limits=resources,
            cwd=request.cwd,
            stdin=stdin,
            stdout=request.stdout,
            stderr=request.stderr,
        )
        streams = (child.stdout, stdout), (child.stderr, stderr)
        captures = {cleanup.enter_context(pipe): capture for pipe, capture in streams if pipe}
        pipes = Pipes(captures, control.wants_output)
        tree = ProcessTree(child, marker)
        ending = None
        try:
            if child.stdin:
                feeder = threading.Thread(target=_feed, args=(child.stdin, data or b""), daemon=True)
                feeder.start()
                cleanup.callback(feeder.join, request.grace)
            ending = _watch(child, tree, pipes, deadline, request.grace, cancelled)
        finally:
            if ending is not Ending.FINISHED:
                tree.stop(request.grace, pause=pipes.drain_for, hurried=hurried)
                pipes.drain_buffered()
    return child.returncode, ending, ending is Ending.PIPE_HELD or bool(pipes.open)


def _watch(
    child: subprocess.Popen[bytes],
    tree: ProcessTree,
    pipes: Pipes,
    deadline: float,
    grace: float,
    cancelled: Callable[[], bool],
) -> Ending:
    """Drain the output until the call must end. The child is reaped only if it has finished."""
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
                return Ending.CANCELLED
            if now >= deadline:
                return Ending.PIPE_HELD if exited else Ending.TIMED_OUT
            next_check = min(now + _TICK, deadline)
        if pipes.open:
            pipes.drain(next_check - now)
        else:
            # The pipes usually close a few microseconds before the exit status is there.
            time.sleep(min(nap, next_check - now))
            nap = min(nap * 2, _TICK)
    return Ending.FINISHED


def _feed(pipe: IO[bytes], data: bytes) -> None:
    if sys.platform != "win32":  # a caller that has reset SIGPIPE would die if the child stops reading
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
    with suppress(OSError), pipe:
        unsent = memoryview(data)
        while unsent:
            unsent = unsent[pipe.write(unsent) :]
