"""The grammars of JavaScript and TypeScript, and where a file can be cut without them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Parser

from spawnlint.syntax.parsing import parser_for

_STATEMENT_START = re.compile(rb"\n(?=(?:function|class|const|let|var|export|async function|interface) )")
_STATEMENT_WITHIN_LINE = rb"[;}] ?(?=(?:function|class|const|let|var|async function) )"
_STRING = rb"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\""""
_AFTER_SLASH = (  # a comment, or a regular expression where a division cannot be
    rb"/[^\n]*+|\*(?:[^*]++|\*(?!/))*+\*/"
    rb"|(?:(?<=[(\[!,=:]/)|(?<=[=,:&|?>\n ] /)|(?<=return /))(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]++|\\.)*+\])++/"
)
_LONG_STRETCH = 200_000  # bytes without a cut, after which a pattern that is slower to compile gets its turn
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b"(){}[]'\"`"))

_UNINDENTED_STATEMENT = (
    rb"\n(?=[A-Za-z_$])(?!(?:else|catch|finally|while|from|as|in|of|instanceof|satisfies)\b)"
)
_JSX_TEXT = rb"""(?<=\w=)(?:"[^"\n]*+"|'[^'\n]*+')|(?<=[>}])[^<>{}]*+(?=</|<br\b)"""
_IMPORTED_TYPE = rb"""\bimport\(["'][^"'\n]*["']\)(?=\.[A-Z][\w.]*(?:<|\[\]))"""


@cache
def _parser(dialect: str) -> Parser:
    if dialect == "javascript":
        return parser_for("tree_sitter_javascript", "language")
    return parser_for("tree_sitter_typescript", "language_tsx" if dialect == "tsx" else "language_typescript")


def parsers(dialect: str) -> Iterator[Parser]:
    yield _parser(dialect)
    if dialect == "javascript":
        yield _parser("tsx")  # reads most Flow annotations


def statement_starts(code: bytes) -> list[int]:
    starts = [match.end() for match in _STATEMENT_START.finditer(code)]
    if len(code) > _LONG_STRETCH * (len(starts) + 1):  # few lines, or none
        starts = sorted(starts + [match.end() for match in re.finditer(_STATEMENT_WITHIN_LINE, code)])
    return starts


def restarts(code: bytes, start: int, end: int) -> list[int]:
    return [match.end() for match in re.compile(_UNINDENTED_STATEMENT).finditer(code, start, end)]


def member_starts(code: bytes, start: int, end: int) -> list[int]:
    return []  # a method does not parse without its class


@cache
def _not_code(levels: int) -> re.Pattern[bytes]:
    """Comments, strings, regular expressions, and templates that nest up to `levels` deep."""
    tokens = atoms = rb"/(?:%s)|%s" % (_AFTER_SLASH, _STRING)
    for _ in range(levels):
        code = (
            rb"""[^`{}'"/]++|%s|/""" % tokens
            if levels > 1
            else rb"[^`{}]++|`[^`{}]*+(?:\{[^`{}]*+\}[^`{}]*+)*+`"
        )
        substitution = rb"\$\{(?:%s|\{(?:%s|\{[^`{}]*+\})*+\})*+\}" % (code, code)
        tokens = rb"%s|`(?:[^`\\$]++|\\.|\$(?!\{)|%s)*+`" % (atoms, substitution)
    return re.compile(tokens, re.DOTALL)


def is_whole(code: bytes, start: int, end: int) -> bool:
    # Whatever this rough reading gets wrong leaves a quote or a bracket over, and then nothing is cut.
    bare = _not_code(1 if end - start < _LONG_STRETCH else 3).sub(b"", code[start:end] + b"@")
    if not bare.endswith(b"@"):  # the cut is in a line comment
        return False
    marks = bare.translate(None, _NOT_PUNCTUATION)
    opened = marks.count(b"{") + marks.count(b"(") + marks.count(b"[")
    is_balanced = 2 * opened == len(marks) and not marks.translate(None, b"(){}[]")
    return is_balanced and b"/*" not in bare and bare[:-1].rstrip()[-1:] in b";}"


def mend(code: bytes) -> bytes:
    code = re.sub(
        rb"\bawait(?=\s+[\w$.]+<)|(?<=\bexport )type(?= \*)", lambda match: b" " * len(match[0]), code
    )
    code = re.sub(_IMPORTED_TYPE, lambda match: b"_" * len(match[0]), code)
    # The grammars take every `&` in JSX for the start of an entity. Where it is code, `|` parses the same.
    code = re.sub(rb"(?<!&)&(?!&|#?\w+;)", b"|", code)
    code = re.sub(_JSX_TEXT, lambda match: match[0].replace(b"&", b"|"), code)
    code = re.sub(
        rb"\baccessor(?= +[#\w])|(?<=\bimport )defer(?= \*)", lambda match: b" " * len(match[0]), code
    )
    lines, previous = code.split(b"\n"), b";"
    for index, line in enumerate(lines):
        text = line.strip()
        # A generic call signature needs a semicolon after the member before it.
        if (
            line[:1] in b" \t"
            and re.match(rb"<(?:[A-Z]|const |$)", text)
            and re.match(rb"[\w>\])}]", previous[-1:])
        ):
            lines[index] = b";" + line[1:]
        if text and not text.startswith((b"/*", b"*", b"//")):
            previous = text
    return b"\n".join(lines)
