"""Calls such as `subprocess.run(["git", "status"], check=True)`: the commonest kind, and never a finding."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import cache, lru_cache

from spawnlint.catalog import catalog_of
from spawnlint.catalog.records import Shape
from spawnlint.catalog.shells import may_invoke_shell
from spawnlint.rules import DEFAULT_CODES, RULES

_ARGUMENTS = rb"""(?:[^()'"\\]++|'[^'\\\n]*+'|"[^"\\\n]*+"|\(%s\))*+"""
_CALL = rb"(\w+\.\w+)(\(%s\))" % (_ARGUMENTS % (_ARGUMENTS % rb"[^()'\"\\]*+"))
_LONGEST = 2000


class Skips(Enum):
    """Which plain calls can be passed over."""

    NONE = auto()
    FIXED_COMMANDS = auto()  # those that no caller in another file can change


@cache
def _reported_options() -> frozenset[str] | None:
    """Those that some rule declares. None if one may report any call."""
    rules = [RULES[code] for code in DEFAULT_CODES]
    declared = [rule.options for rule in rules if "python" in rule.languages and rule.subjects == "calls"]
    return None if None in declared else frozenset({"shell"}).union(*filter(None, declared))


_may_invoke_shell = lru_cache(1)(may_invoke_shell)  # the calls of a file come together


def is_plain_call(code: bytes, start: int, module_end: int, skips: Skips) -> bool:
    """Whether a well-formed blocking call starts here, with no shell and no option that a rule reads."""
    match = skips is not Skips.NONE and re.compile(_CALL).match(code, start, module_end + _LONGEST)
    api = match and catalog_of("python").apis.get(match[1].decode())
    if not (match and api and api.blocking and api.shape is Shape.ARGV) or _may_invoke_shell(code):
        return False
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            call = ast.parse(b"f" + match[2], mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        return False
    if not isinstance(call, ast.Call) or len(call.args) != 1 or (reported := _reported_options()) is None:
        return False
    words = call.args[0].elts if isinstance(call.args[0], ast.List | ast.Tuple) else []
    is_fixed = words and isinstance(words[0], ast.Constant) and ast.Starred not in map(type, words)
    is_inert = all(keyword.arg and keyword.arg not in reported for keyword in call.keywords)
    return is_inert and bool(is_fixed)
