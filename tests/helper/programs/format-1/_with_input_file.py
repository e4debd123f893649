# spawnlint helper, format 1. Copied in by spawnlint; edits are lost on refresh.
"""Give a child process its `input=` as a file, as `command < file` would.

Through a pipe, a child that stops reading is never reported, and a parent with
SIGPIPE reset to its default is killed. A file ends at its size, and its offset
shows how much the child read.

    with_input_file(subprocess.run)(["jq", "."], input=data, check=True)
"""

from __future__ import annotations

import io
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from subprocess import CompletedProcess
from typing import TYPE_CHECKING, Any, TypeVar, cast

_Spawn = TypeVar("_Spawn", bound=Callable[..., Any])
_TEXT_OPTIONS = ("text", "universal_newlines", "encoding", "errors")


def with_input_file(spawn: _Spawn) -> _Spawn:
    """Wrap `subprocess.run` or `check_output` to pass `input=` as a `stdin=` file."""
    if type(spawn) is partial:  # Wrap inside it, where its own keywords can be seen.
        held = cast("partial[Any]", spawn)
        inner = with_input_file(held.func)
        return cast(_Spawn, partial(inner, *held.args, **held.keywords))

    def call(*args: Any, **options: Any) -> Any:
        data = _input_bytes(options)
        if data is None:
            return spawn(*args, **options)
        with input_file(data) as file:
            if file is None:
                return spawn(*args, **options)
            del options["input"]
            options["stdin"] = file
            result = spawn(*args, **options)
            if isinstance(result, CompletedProcess) and not file.closed:
                unread = max(0, data.nbytes - file.tell())
                with suppress(AttributeError):  # A frozen result stays as it is.
                    cast(Any, result).stdin_unread_bytes = unread
            return result

    return cast(_Spawn, call)


if TYPE_CHECKING:
    run_with_input_file = subprocess.run
else:

    def run_with_input_file(*args, **options):
        """`subprocess.run`, looked up on each call so that a mock of it holds."""
        return with_input_file(subprocess.run)(*args, **options)


def assert_input_consumed(result: CompletedProcess[Any]) -> None:
    """Raise if input was left unread, unless the child exited with a failure."""
    unread = getattr(result, "stdin_unread_bytes", 0)
    if unread and result.returncode <= 0:
        message = f"The child left {unread} bytes of its input unread"
        raise AssertionError(f"{message} (return code {result.returncode})")


@contextmanager
def input_file(data: bytes | bytearray | memoryview) -> Iterator[io.FileIO | None]:
    """Yield a nameless, read-only file of `data`, or None if none can be had."""
    for create in (_memory_file, _removed_file):
        with ExitStack() as cleanup:
            try:
                writer, reader = create(cleanup)
                rest = memoryview(data)
                rest = rest.cast("B") if rest.nbytes else memoryview(b"")
                while rest:
                    rest = rest[writer.write(rest) :]
                writer.close()
            except OSError:
                continue
            yield reader
            return
    yield None


def _memory_file(cleanup: ExitStack) -> tuple[io.FileIO, io.FileIO]:
    create = getattr(os, "memfd_create", None)
    if create is None:
        raise OSError("This Python has no memfd_create")
    writer = cleanup.enter_context(io.FileIO(create("input"), "w"))
    path = f"/proc/self/fd/{writer.fileno()}"
    os.chmod(path, 0o600)
    return writer, cleanup.enter_context(io.FileIO(path))


def _removed_file(cleanup: ExitStack) -> tuple[io.FileIO, io.FileIO]:
    folder = tempfile.mkdtemp(prefix="with-input-file-")
    path = os.path.join(folder, "input")
    with ExitStack() as on_failure:
        # Runs last, for a system that removes a file only once it is closed.
        on_failure.callback(os.rmdir, folder)
        private = partial(os.open, mode=0o600)
        writer = io.FileIO(path, "x", opener=private)
        on_failure.callback(_remove_if_present, path)
        on_failure.enter_context(writer)
        reader = on_failure.enter_context(io.FileIO(path))
        # The name goes before the write, so no crash can leave the input behind.
        os.unlink(path)
        os.rmdir(folder)
        on_failure.pop_all()
    return cleanup.enter_context(writer), cleanup.enter_context(reader)


def _remove_if_present(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def _sends_byte_order_mark(options: dict[str, Any]) -> bool:
    """With a timeout or two outputs to watch, text is encoded and decoded whole."""
    outputs = (options.get("stdout"), options.get("stderr"))
    has_both = options.get("capture_output") or outputs == (subprocess.PIPE,) * 2
    return os.name == "posix" and bool(has_both or options.get("timeout") is not None)


def _input_bytes(options: dict[str, Any]) -> memoryview | None:
    """The bytes that a pipe would carry, or None to leave the call as it is."""
    data = options.get("input")
    if data is None or options.get("stdin") is not None:
        return None
    try:
        if any(options.get(name) for name in _TEXT_OPTIONS):
            encoding = io.TextIOWrapper(io.BytesIO(), options.get("encoding")).encoding
            if "".encode(encoding) and not (data and _sends_byte_order_mark(options)):
                return None
            text = str.replace(data, "\n", os.linesep)
            data = text.encode(encoding, options.get("errors") or "strict")
        view = memoryview(data)
    except (LookupError, TypeError, ValueError):  # subprocess raises its own error.
        return None
    return view if view.c_contiguous else None
