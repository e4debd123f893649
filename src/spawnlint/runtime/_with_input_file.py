# spawnlint helper, format 2. Copied in by spawnlint; edits are lost on refresh
# SPDX-License-Identifier: MIT-0
"""Give a child process its `input=` as a file, as `command < file` would.

Through a pipe, a child that stops reading is never reported, and a parent
with SIGPIPE reset to its default is killed. A file ends at its size, and its
offset shows how much the child read.

    with_input_file(subprocess.run)(["jq", "."], input=data, check=True)
"""

from __future__ import annotations

import io
import os
import subprocess
import tempfile
import typing as _typing_
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

_InputFileSpawn = _typing_.TypeVar("_InputFileSpawn")


# This is also copied alone into files that may shadow any name.
def with_input_file(spawn: _InputFileSpawn) -> _InputFileSpawn:
    import subprocess as sp
    from builtins import Exception, any, type, vars
    from contextlib import nullcontext, suppress
    from functools import partial
    from io import FileIO
    from tempfile import TemporaryFile

    def call(*args: _typing_.Any, **options: _typing_.Any) -> _typing_.Any:
        held = _typing_.cast(_typing_.Any, partial)(spawn, *args, **options)
        run, kw, get, file = held.func, held.keywords, held.keywords.get, None
        codec = {"encoding": get("encoding"), "errors": get("errors")}
        text = get("text") or get("universal_newlines") or any(codec.values())
        with suppress(Exception):  # A mock or a bad call goes on untouched.
            own = sp.run, (of := vars(sp.Popen))["__init__"], of["communicate"]
            ns = [type(f) is type(call) and f.__globals__ for f in (run, *own)]
            real = ns == [vars(sp)] * 4 and run in (sp.run, sp.check_output)
            piped = get("input") is not None and get("stdin") is None
            if real and piped and not "".encode(get("encoding") or "ascii"):
                with TemporaryFile("w" if text else "wb", **codec) as writer:
                    file = FileIO(f"/dev/fd/{writer.name:d}")  # Read-only.
                    writer.write(kw["input"])
                    writer.seek(0)
                kw["stdin"], _ = file, kw.pop("input")
        with file or nullcontext():
            return _note_unread(held(), file, kw)

    return _typing_.cast(_InputFileSpawn, call)


if TYPE_CHECKING:
    run_with_input_file = subprocess.run
else:

    def run_with_input_file(*args, **options):
        """`subprocess.run`, looked up on each call so that a mock holds."""
        return with_input_file(subprocess.run)(*args, **options)


def assert_input_consumed(result: subprocess.CompletedProcess[Any]) -> None:
    """Raise if input was left unread, unless the child exited in failure."""
    unread = getattr(result, "stdin_unread_bytes", 0)
    if unread and result.returncode <= 0:
        message = f"The child left {unread} bytes of its input unread"
        raise AssertionError(f"{message} (return code {result.returncode})")


@contextmanager
def input_file(
    data: bytes | bytearray | memoryview,
) -> Iterator[io.FileIO | None]:
    """Yield a nameless, read-only file of `data`, or None if there is none."""
    with ExitStack() as files:
        try:
            with tempfile.TemporaryFile() as writer:
                path = f"/dev/fd/{writer.name:d}"
                file = files.enter_context(io.FileIO(path))
                writer.write(data)
                writer.seek(0)
        except (OSError, ValueError):  # On Windows the name is no descriptor.
            yield None
        else:
            yield file


def _note_unread(result: Any, file: io.FileIO | None, options: Any) -> Any:
    if file and "input" not in options and hasattr(result, "returncode"):
        size = os.fstat(file.fileno()).st_size
        result.stdin_unread_bytes = max(0, size - file.tell())
    return result
