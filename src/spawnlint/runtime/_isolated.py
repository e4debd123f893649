"""`call_isolated`: call a function once, in a fresh interpreter."""

import io
import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from . import _isolated_worker as worker
from ._capture import Capture
from ._limits import Limits
from ._request import DEFAULT_GRACE, DEFAULT_MAX_OUTPUT, Flag, Request
from ._supervise import BoundedResult, Control, supervise

Value = TypeVar("Value")


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    """`error` is the child's traceback, or why there was no reply. `output` is all that it printed."""

    value: Value | None
    error: str | None
    timed_out: bool
    cancelled: bool
    output: str

    @property
    def ok(self) -> bool:
        return self.error is None


def call_isolated(
    function: Callable[..., Value],
    /,
    *arguments: object,
    timeout: float | None,
    cancel: Flag | None = None,
    grace: float = DEFAULT_GRACE,
    max_output: int | None = DEFAULT_MAX_OUTPUT,
    limits: Limits | None = None,
) -> Outcome[Value]:
    """Call `function(*arguments)` in a new interpreter, supervised like `run_bounded`.

    The function, its arguments and its result travel by pickle. Use `functools.partial` for keywords.
    """
    if worker.IMPORTING_MAIN in os.environ:
        raise RuntimeError(
            "call_isolated was reached while its child imported the main script: "
            'put the call under `if __name__ == "__main__":`'
        )
    request = Request(
        # -P keeps this folder off sys.path; -u keeps what was printed before a crash or a kill.
        [sys.executable, "-P", "-u", "-X", "faulthandler", worker.__file__],
        timeout=timeout,
        input=_pickle_request(function, arguments),
        cancel=cancel,
        grace=grace,
        max_output=max_output,
        limits=limits,
    )
    result = supervise(request, Capture(sys.maxsize), request.capture(None), Control())
    value, error = _read_reply(result, timeout)
    return Outcome(value, error, result.timed_out, result.cancelled, result.stderr.decode(errors="replace"))


def _pickle_request(function: Callable[..., object], arguments: tuple[object, ...]) -> bytes:
    if not callable(function):
        raise ValueError(f"call_isolated needs a function, not {function!r}")
    call = io.BytesIO()
    pickler = _CallPickler(call)
    try:
        pickler.dump((function, arguments))
    except Exception as error:
        raise ValueError(
            f"cannot pickle the call to {function!r}; it needs a module-level function "
            f"and picklable arguments: {error}"
        ) from error
    main_script = _main_script() if pickler.needs_main else None
    return pickle.dumps((sys.path, sys.argv, main_script, call.getvalue()))


def _main_script() -> tuple[str, str | None]:
    main = sys.modules["__main__"]
    path = getattr(main, "__file__", None)
    if path is None or not os.path.isfile(path):
        raise ValueError(
            "the call needs something from __main__, which has no file for a new interpreter to import "
            "(a prompt, a notebook or `python -c`): move it to a module"
        )
    return os.path.abspath(path), main.__package__


def _read_reply(result: BoundedResult[bytes], timeout: float | None) -> tuple[Any, str | None]:
    if result.timed_out:
        return None, f"timed out after {timeout} s"
    if result.cancelled:
        return None, "cancelled"
    _, replied, reply = result.stdout.partition(worker.REPLY_START)
    if result.returncode != 0 or not replied:
        last_words = result.stderr[-2000:].decode(errors="replace")
        return None, f"the child ended with status {result.returncode} and no reply\n{last_words}".rstrip()
    try:
        return worker.unpickle_reply(reply)
    except Exception as error:
        return None, f"the function's result cannot be unpickled: {error!r}"


class _CallPickler(pickle.Pickler):
    """Notes whether the call names anything in the main script, which the child must then import."""

    needs_main = False

    def reducer_override(self, obj: object) -> Any:
        if getattr(obj, "__module__", None) in ("__main__", worker.MAIN_ALIAS):
            self.needs_main = True
        return NotImplemented
