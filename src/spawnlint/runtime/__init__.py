"""Safe ways to run child processes. Imports no part of the linter."""

from ._bounded import BoundedResult, run_bounded
from ._isolated import Outcome, call_isolated
from ._limits import Limits
from ._with_input_file import assert_input_consumed, run_with_input_file, with_input_file

__all__ = [
    "BoundedResult",
    "Limits",
    "Outcome",
    "assert_input_consumed",
    "call_isolated",
    "run_bounded",
    "run_with_input_file",
    "with_input_file",
]
