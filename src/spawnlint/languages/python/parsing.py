"""Python's grammar, and where a file can be cut without it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter_python
from tree_sitter import Language, Parser

_STATEMENT_START = re.compile(rb"\n(?=def |class |async def |@|if __name__)")
_CLOSED_TEXT = re.compile(
    rb"""(?s)(?:[^'"#]++|#[^\n]*+"""
    rb'''|"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?!"")(?:[^"\\\n]++|\\\r?.)*+"'''
    rb"""|'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?!'')(?:[^'\\\n]++|\\\r?.)*+')*+"""
)
_STATEMENT_AFTER_DECORATOR = re.compile(rb"\n(?:def|class|async) ")


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_python.language()))


def parsers(dialect: str) -> Iterator[Parser]:
    yield _parser()


def statement_starts(code: bytes) -> list[int]:
    return [match.end() for match in _STATEMENT_START.finditer(code)]


def is_whole(code: bytes, start: int, end: int) -> bool:
    # `def` and `class` cannot stand inside brackets, so only strings and decorators can run on.
    decorator = code.rfind(b"\n@", max(start - 1, 0), end)
    if (decorator >= 0 or code.startswith(b"@", start)) and not _STATEMENT_AFTER_DECORATOR.search(
        code, max(decorator, start), end
    ):
        return False
    return _CLOSED_TEXT.fullmatch(code, start, end) is not None


def mend(code: bytes) -> bytes:
    return code
