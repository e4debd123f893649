"""The grammars of JavaScript and TypeScript, and where a file can be cut without them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache

from tree_sitter import Language, Parser

_STATEMENT_START = re.compile(rb"\n(?=(?:function|class|const|let|var|export|async function|interface) )")
_STRING = rb"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\""""
_FLAT_TEMPLATE = rb"`(?:[^`\\$]++|\\.|\$(?!\{)|\$\{[^`{}]*+\})*+`"
_TEMPLATE = rb"`(?:[^`\\$]++|\\.|\$(?!\{)|\$\{(?:[^`{}]++|\{[^`{}]*+\}|%s)*+\})*+`" % _FLAT_TEMPLATE
_AFTER_SLASH = (
    rb"/[^\n]*+|\*(?:[^*]++|\*(?!/))*+\*/"
    rb"|(?:(?<=[(\[!,=:]/)|(?<=[=,:&|?>\n ] /)|(?<=return /))"
    rb"(?:[^/\\\[\n*]|\\.|\[(?:[^\]\\\n]++|\\.)*+\]|(?<!/)\*)++/"
)
_NOT_CODE = rb"(?s)/(?:%s)|%s|%s" % (_AFTER_SLASH, _STRING, _TEMPLATE)
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b"(){}[]'\"`"))

# Valid TypeScript that the grammar lacks, and what reads the same to us.
_GAPS: tuple[tuple[bytes, bytes | Callable[[re.Match[bytes]], bytes]], ...] = (
    (
        rb"(?m)(?<=[\w>\])}])(\s*\n(?:\s*(?:/\*(?:[^*]|\*(?!/))*\*/|//.*))*\s*)[ \t](?=<[A-Z\s]|<const )",
        rb"\1;",
    ),
    (rb"\bawait(?=\s+[\w$.]+<)", b"     "),
    (rb"""\bimport\(["'][^"'\n]*["']\)(?=(?:\.[A-Z][\w.]*)(?:<|\[\]))""", lambda match: b"_" * len(match[0])),
    (rb"\bexport type(?= \*)", b"export     "),
)


@cache
def _parser(dialect: str) -> Parser:
    if dialect == "javascript":
        import tree_sitter_javascript

        return Parser(Language(tree_sitter_javascript.language()))
    import tree_sitter_typescript as grammars

    return Parser(Language(grammars.language_tsx() if dialect == "tsx" else grammars.language_typescript()))


def parsers(dialect: str) -> Iterator[Parser]:
    yield _parser(dialect)
    if dialect == "javascript":
        yield _parser("tsx")  # reads most Flow annotations


def statement_starts(code: bytes) -> list[int]:
    return [match.end() for match in _STATEMENT_START.finditer(code)]


def member_starts(code: bytes, start: int, end: int) -> list[int]:
    return []  # a method does not parse without its class


@cache
def _not_code() -> re.Pattern[bytes]:
    return re.compile(_NOT_CODE)


def is_whole(code: bytes, start: int, end: int) -> bool:
    # Whatever this rough reading gets wrong leaves a quote or a bracket over, and then nothing is cut.
    bare = _not_code().sub(b"", code[start:end])
    marks = bare.translate(None, _NOT_PUNCTUATION)
    opened = marks.count(b"{") + marks.count(b"(") + marks.count(b"[")
    is_balanced = 2 * opened == len(marks) and not marks.translate(None, b"(){}[]")
    return is_balanced and b"/*" not in bare and bare.rstrip()[-1:] in b";}"


def mend(code: bytes) -> bytes:
    for gap, replacement in _GAPS:
        code = re.sub(gap, replacement, code)
    return code
