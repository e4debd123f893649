"""Python's grammar, and where a file can be cut without it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Parser

from spawnlint.syntax.parsing import parser_for

_STATEMENT_START = re.compile(
    rb"\n(?=def |class |async def |@|if __name__|import |from [\w.]+ import |\w+(?::[^=\n]+)? = )"
)
_NOT_CODE = (
    rb"(?s:#[^\n]*+"
    rb'''|"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?!"")(?:[^"\\\n]++|\\\r?.)*+"'''
    rb"""|'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?!'')(?:[^'\\\n]++|\\\r?.)*+')"""
)
_CLOSED_TEXT = re.compile(rb"""(?:[^'"#]++|%s)*+""" % _NOT_CODE)
_MEMBER_START = re.compile(rb"\n([ \t]++)(?:def |async def |@\w)")
_UNINDENTED_LINE = re.compile(rb"\n[^\s#]")
_DEFINITION = re.compile(rb"\n[ \t]*+(?:def|class|async def) ")
_TYPE_PARAMETERS = rb"(\b(?:def|class|type) +\w+ *)(\[(?:[^][]|\[(?:[^][]|\[[^][]*+\])*+\])*+\])"


@cache
def _parser() -> Parser:
    return parser_for("tree_sitter_python", "language")


def parsers(dialect: str) -> Iterator[Parser]:
    yield _parser()


def statement_starts(code: bytes) -> list[int]:
    return [match.end() for match in _STATEMENT_START.finditer(code)]


def restarts(code: bytes, start: int, end: int) -> list[int]:
    return []  # indentation lets the grammar find its feet again


def member_starts(code: bytes, start: int, end: int) -> list[int]:
    members = [(match.start() + 1, match[1]) for match in _MEMBER_START.finditer(code, start, end)]
    least = min((indent for _, indent in members), key=len, default=b"")
    starts = [offset for offset, indent in members if indent == least]
    if starts and _UNINDENTED_LINE.search(code, starts[0], starts[-1]):
        bare = re.sub(_NOT_CODE, b"", code[start : starts[-1]])
        first = _MEMBER_START.search(bare)
        return [] if not first or _UNINDENTED_LINE.search(bare, first.start()) else starts
    return starts


def is_whole(code: bytes, start: int, end: int) -> bool:
    # `def`, `class` and `import` cannot stand inside brackets, so only strings and decorators can run on.
    # An unindented `name = ` can, but then the parts do not parse, and the file is parsed whole.
    indent = code[end : end + 40].removesuffix(code[end : end + 40].lstrip())
    decorator = code.rfind(b"\n" + indent + b"@", max(start - 1, 0), end)
    has_decorator = decorator >= 0 or (not start and code.startswith(b"@"))
    if has_decorator and not _DEFINITION.search(code, max(decorator, start), end):
        return False
    return _CLOSED_TEXT.fullmatch(code, start, end) is not None


def mend(code: bytes) -> bytes:
    """Valid Python that the grammar cannot read, respelled at the same length."""
    code = re.sub(_TYPE_PARAMETERS, lambda match: match[1] + b" " * len(match[2]), code)
    code = re.sub(rb"(?m)^([ \t]*)lazy (?=import |from )", rb"\1_;   ", code)
    return _with_brackets_joined(code)


def _with_brackets_joined(code: bytes) -> bytes:
    """The grammar can take a line inside brackets, if it is indented too little, for the end of a block."""
    joined, depth, comment_end = bytearray(code), 0, -1
    for token in re.finditer(rb"%s|\\\r?\n|[][(){}\n]" % _NOT_CODE, code):
        depth += (token[0] in b"([{") - (token[0] in b")]}")
        if token[0].startswith(b"#"):
            comment_end = token.end()
        elif depth > 0 and token[0] == b"\n" and token.start() != comment_end:
            joined[token.start()] = ord(" ")
    return code if depth else bytes(joined)
