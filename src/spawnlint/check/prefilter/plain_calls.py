"""Calls such as `subprocess.run(["git", "status"], check=True)`: the commonest kind, and never a finding."""

from __future__ import annotations

import re
import warnings
from typing import TYPE_CHECKING

from spawnlint.catalog.shells import may_invoke_shell

if TYPE_CHECKING:
    from spawnlint.settings import Settings

_ARGUMENTS = rb"""(?:[^()'"\\]++|'[^'\\\n]*+'|"[^"\\\n]*+"|\(%s\))*+"""
_CALL = rb"\.(run|check_output|call|check_call)(\(%s\))" % (_ARGUMENTS % (_ARGUMENTS % rb"[^()'\"\\]*+"))
_LONGEST = 2000
_INERT = {
    "check",
    "cwd",
    "env",
    "text",
    "encoding",
    "errors",
    "timeout",
    "universal_newlines",
    "capture_output",
    "stdin",
}
_INERT_WHEN_READ = _INERT | {"stdout", "stderr"}


def are_harmless(code: bytes, settings: Settings) -> bool:
    """Whether plain calls in a file can be passed over, given the rules that are on."""
    return "SPW208" not in settings.codes and not may_invoke_shell(code)


def is_plain_call(code: bytes, module_end: int) -> bool:
    """Whether a well-formed blocking call follows `subprocess`, with only keywords that are inert."""
    match = re.compile(_CALL).match(code, module_end, module_end + _LONGEST)
    if not match:
        return False
    import ast

    try:
        with warnings.catch_warnings(action="ignore"):
            call = ast.parse(b"f" + match[2], mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        return False
    inert = _INERT_WHEN_READ if match[1] in (b"run", b"check_output") else _INERT
    return isinstance(call, ast.Call) and all(keyword.arg in inert for keyword in call.keywords)
