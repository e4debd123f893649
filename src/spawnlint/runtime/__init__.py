"""Safe ways to run child processes. Imports no part of the linter."""

from ._bounded import run_bounded, run_bounded_async
from ._isolated import Outcome, call_isolated
from ._limits import Limits
from ._supervise import BoundedResult, RunCancelled
from ._with_input_file import assert_input_consumed, run_with_input_file, with_input_file

__all__ = [
    "BoundedResult",
    "Limits",
    "Outcome",
    "RunCancelled",
    "assert_input_consumed",
    "call_isolated",
    "run_bounded",
    "run_bounded_async",
    "run_with_input_file",
    "with_input_file",
]
