"""Python's commonest spawn, which is never a finding: `subprocess.run(["git", "status"], check=True)`."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache, lru_cache

from spawnlint.catalog import catalog_of
from spawnlint.catalog.records import Shape
from spawnlint.modules.summary import ANY_OPTION
from spawnlint.rules import DEFAULT_CODES, RULES
from spawnlint.syntax.words import offsets_of

_NESTED = rb"""(?:[^()'"\\#]++|'[^'\\\n]*+'|"[^"\\\n]*+"|#[^\n]*+|\(%s\))*+"""
_ARGUMENTS = rb"\(%s\)" % (_NESTED % (_NESTED % (_NESTED % rb"[^()'\"\\]*+")))
_LONGEST = 3000
_ASSIGNMENT = rb"""(?::[^=\n]+)? = (?:[\[(]\s*["']([\w./-]+)["'])?"""


@cache
def _reported_options() -> frozenset[str] | None:
    """Those that some default rule declares. None if one may report any call."""
    rules = [RULES[code] for code in DEFAULT_CODES]
    declared = [rule.options for rule in rules if "python" in rule.languages and rule.subjects == "calls"]
    return None if None in declared else frozenset({"shell"}).union(*filter(None, declared))


@lru_cache(1)  # the calls of a file come together
def _may_invoke_shell(code: bytes) -> bool:
    from spawnlint.catalog.shells import may_invoke_shell

    return may_invoke_shell(code)


def is_plain_library_call(code: bytes, start: int) -> bool:
    match = re.compile(rb"\w+\.\w+(?=\()").match(code, start)
    api = match and catalog_of("python").apis.get(match[0].decode())
    return bool(
        match
        and api
        and api.blocking
        and api.shape is Shape.ARGV
        and is_plain_call(code, match.end(), 1, [ANY_OPTION])
    )


def is_plain_call(code: bytes, start: int, most_arguments: int, keywords: Collection[str]) -> bool:
    """Whether the arguments that start here name a fixed program, and have none of the keywords.

    No caller can make more of such a call, so its function is no wrapper either.
    """
    match = re.compile(_ARGUMENTS).match(code, start, start + _LONGEST)
    # The test for `input` only spares the commonest finding the import of `ast`.
    if not match or b" input=" in match[0] or _may_invoke_shell(code):
        return False
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            call = ast.parse(b"f" + match[0], mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        return False
    if not isinstance(call, ast.Call) or not 0 < len(call.args) <= most_arguments:
        return False
    given = {keyword.arg for keyword in call.keywords}
    if None in given or not given.isdisjoint(keywords) or ast.Starred in map(type, call.args):
        return False
    if ANY_OPTION in keywords and (
        (reported := _reported_options()) is None or not given.isdisjoint(reported)
    ):
        return False
    match call.args[0]:
        case (
            ast.List(elts=[ast.Constant(value=str(program)), *rest])
            | ast.Tuple(elts=[ast.Constant(value=str(program)), *rest])
        ):
            return ast.Starred not in map(type, rest) or not _runs_its_arguments(program)
        case ast.Name(id=name):
            return _is_fixed_list(code, name.encode(), start)
    return False


def _runs_its_arguments(program: str) -> bool:
    from spawnlint.catalog.shells import LAUNCHERS

    return program.rpartition("/")[2] in LAUNCHERS


def _is_fixed_list(code: bytes, name: bytes, use: int) -> bool:
    """Whether a local variable starts as `name = ["program", …`, and is set to nothing else before `use`."""
    start = max(code.rfind(b" def ", 0, use), code.rfind(b"\ndef ", 0, use))
    mentions = offsets_of(code, name, start, use) if start >= 0 else []
    writes = [re.compile(_ASSIGNMENT).match(code, at + len(name)) for at in mentions]
    programs = [write[1] for write in writes if write]
    return bool(writes and writes[0]) and all(
        each and not _runs_its_arguments(each.decode()) for each in programs
    )
