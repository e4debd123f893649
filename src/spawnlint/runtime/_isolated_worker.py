"""The script behind `call_isolated`: read one call from stdin, make it, write one reply, exit.

It needs only the standard library, so it runs however the caller came to find spawnlint.
"""

import gc
import io
import os
import pickle
import sys
import traceback
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from typing import Any

# Sets the reply apart from what a `sitecustomize` module may have printed before this script ran.
REPLY_START = b"\0spawnlint reply\0"
# multiprocessing's name for the same thing, so that its own children can find the script's functions.
MAIN_ALIAS = "__mp_main__"
IMPORTING_MAIN = "SPAWNLINT_IMPORTING_MAIN"


def main() -> None:
    worker_pid = os.getpid()
    replies = os.dup(1)
    os.dup2(2, 1)  # whatever the function prints stays out of the reply
    sys.path[:], sys.argv[:], main_script, call = pickle.loads(sys.stdin.buffer.read())
    try:
        if main_script:
            import_main(*main_script)
        function, arguments = pickle.loads(call)
        reply = pickle_result(function(*arguments))
    except BaseException:
        reply = pickle.dumps((None, traceback.format_exc()))
    for stream in sys.stdout, sys.stderr:
        with suppress(Exception):  # the function may have closed or replaced it
            stream.flush()
    if os.getpid() == worker_pid:  # a function that forks returns twice
        try:
            close_written_files()
        except OSError as error:
            reply = pickle.dumps((None, f"a file that the function left open could not be written: {error}"))
        with open(replies, "wb") as channel:
            channel.write(REPLY_START)
            channel.write(reply)
    os._exit(0)  # a normal exit would wait for threads that the function left running


def close_written_files() -> None:
    """`os._exit` drops what files have buffered. Each layer is closed before the one that it writes to."""
    files = [item for item in gc.get_objects() if issubclass(type(item), io.IOBase)]
    files.sort(key=distance_from_caller)
    failures = []
    for file in files:
        try:
            if not file.closed and file.writable() and file.fileno() > 2:
                file.close()
        except (ConnectionError, ValueError, AttributeError):  # no reader is left, or it is not a real file
            continue
        except OSError as error:
            failures.append(error)
    if failures:
        raise failures[0]


def distance_from_caller(file: object) -> int:
    """Text is written to a layer such as gzip, that to a buffer, and the buffer to a descriptor."""
    if isinstance(file, io.RawIOBase):
        return 3
    if isinstance(file, io.BufferedWriter | io.BufferedRandom):
        return 2
    return 0 if isinstance(file, io.TextIOBase) else 1


def import_main(path: str, package: str | None) -> None:
    """Run the caller's script under another name, so that its `__main__` block is skipped."""
    loader = SourceFileLoader(MAIN_ALIAS, path)
    spec = spec_from_loader(MAIN_ALIAS, loader)
    assert spec is not None
    module = module_from_spec(spec)
    module.__spec__, module.__package__ = None, package
    sys.modules["__main__"] = sys.modules[MAIN_ALIAS] = module
    os.environ[IMPORTING_MAIN] = "1"
    exec(loader.source_to_code(loader.get_data(path), path), vars(module))  # writes no __pycache__
    os.environ.pop(IMPORTING_MAIN, None)


def pickle_result(value: object) -> bytes:
    try:
        return pickle.dumps((value, None))
    except Exception as error:
        raise pickle.PicklingError(f"the function's result cannot be pickled: {error}") from None


def unpickle_reply(reply: bytes) -> tuple[Any, str | None]:
    """For the caller: the value, and the traceback if there was an error."""
    value, error = _ReplyUnpickler(io.BytesIO(reply)).load()
    return value, error


class _ReplyUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return super().find_class("__main__" if module == MAIN_ALIAS else module, name)


if __name__ == "__main__":
    main()
