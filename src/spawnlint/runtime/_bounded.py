"""`run_bounded` and `run_bounded_async`: run a program within bounds of time, output and resources."""

import subprocess
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Required, TypedDict, Unpack, overload

from ._capture import Listener
from ._launch import Argument, StrPath
from ._limits import Limits
from ._request import DEFAULT_GRACE, DEFAULT_MAX_OUTPUT, Bytes, Destination, Flag, Request
from ._supervise import BoundedResult, Control, supervise


class _Options(TypedDict, total=False):
    timeout: Required[float | None]
    check: bool
    input_pipe: bool
    stdout: Destination
    stderr: Destination
    max_output: int | None
    keep_tail: bool
    cancel: Flag | None
    grace: float
    limits: Limits | None
    cwd: StrPath | None
    env: Mapping[str, str] | None


class BytesOptions(_Options, total=False):
    input: Bytes | None
    on_stdout: Callable[[bytes], object] | None
    on_stderr: Callable[[bytes], object] | None
    text: Literal[False]


class TextOptions(_Options, total=False):
    input: str | None
    on_stdout: Callable[[str], object] | None
    on_stderr: Callable[[str], object] | None
    text: bool
    encoding: str | None
    errors: str | None


@overload
def run_bounded(args: Sequence[Argument], **options: Unpack[BytesOptions]) -> BoundedResult[bytes]: ...
@overload
def run_bounded(args: Sequence[Argument], **options: Unpack[TextOptions]) -> BoundedResult[str]: ...
def run_bounded(
    args: Sequence[Argument],
    *,
    timeout: float | None,
    check: bool = False,
    input: Bytes | str | None = None,
    input_pipe: bool = False,
    stdout: Destination = subprocess.PIPE,
    stderr: Destination = subprocess.PIPE,
    on_stdout: Listener | None = None,
    on_stderr: Listener | None = None,
    max_output: int | None = DEFAULT_MAX_OUTPUT,
    keep_tail: bool = False,
    cancel: Flag | None = None,
    grace: float = DEFAULT_GRACE,
    limits: Limits | None = None,
    cwd: StrPath | None = None,
    env: Mapping[str, str] | None = None,
    text: bool = False,
    encoding: str | None = None,
    errors: str | None = None,
) -> BoundedResult[Any]:
    """Run `args`, keeping up to `max_output` bytes of each output stream.

    On timeout, `cancel`, an exception or interpreter exit, the child and its descendants get TERM, and
    KILL after `grace` seconds. A failed child is a result unless `check` is set; a failed launch raises
    as in `subprocess.run`.
    """
    request = Request(**locals())
    return supervise(request, request.capture(on_stdout), request.capture(on_stderr), Control())


@overload
async def run_bounded_async(
    args: Sequence[Argument], **options: Unpack[BytesOptions]
) -> BoundedResult[bytes]: ...
@overload
async def run_bounded_async(
    args: Sequence[Argument], **options: Unpack[TextOptions]
) -> BoundedResult[str]: ...
async def run_bounded_async(
    args: Sequence[Argument],
    *,
    timeout: float | None,
    check: bool = False,
    input: Bytes | str | None = None,
    input_pipe: bool = False,
    stdout: Destination = subprocess.PIPE,
    stderr: Destination = subprocess.PIPE,
    on_stdout: Listener | None = None,
    on_stderr: Listener | None = None,
    max_output: int | None = DEFAULT_MAX_OUTPUT,
    keep_tail: bool = False,
    cancel: Flag | None = None,
    grace: float = DEFAULT_GRACE,
    limits: Limits | None = None,
    cwd: StrPath | None = None,
    env: Mapping[str, str] | None = None,
    text: bool = False,
    encoding: str | None = None,
    errors: str | None = None,
) -> BoundedResult[Any]:
    """`run_bounded` for asyncio. Cancelling the task stops the child and its descendants first.

    `on_stdout` and `on_stderr` run in the calling task, and may be coroutine functions.
    """
    request = Request(**locals())
    from ._in_thread import supervise_in_thread  # asyncio is slow to import

    return await supervise_in_thread(request)
