"""The scripts inside Vue, Svelte and Astro files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.source.text import blank

if TYPE_CHECKING:
    from spawnlint.model import Span

_Script = tuple[bytes, "Span"]  # its attributes, and its code

_COMMENT = rb"<!--.*?(?:-->|\Z)"
_ATTRIBUTES = rb"""(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*+"""
_TAG = rb"<(?P<name>[a-zA-Z][^\s/>]*+)(?P<attributes>%s)(?:>|\Z)" % _ATTRIBUTES
_RAW_TAG = rb"<(?P<name>script|style|textarea)(?![^\s/>])(?P<attributes>%s)(?:>|\Z)" % _ATTRIBUTES
_NOT_CODE = (  # in JavaScript: strings, templates with one level of others inside, and block comments
    rb"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|/\*.*?(?:\*/|\Z)"""
    rb"|`(?:\$\{(?:[^`{}]|`[^`]*+`|\{[^{}]*+\})*+\}|[^`\\]|\\.)*+`)"
)
_REGULAR_EXPRESSION = rb"[(,=:!&|?][ \t]*/(?![/*])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/"
_OPENING_FENCE = rb"(?s)(?:%s|[^<{-])*+---" % _COMMENT
_UP_TO_CLOSING_FENCE = rb"(?s)(?:%s|//[^\r\n]*+|%s|(?!---).)*+" % (_NOT_CODE, _REGULAR_EXPRESSION)
_IS_DATA = rb"""(?i)(?<![\w-])type\s*=\s*["']?(?![\w/-]*script|module|ts|text/(?:babel|jsx|partytown))\w"""


def scripts_of(path: str, data: bytes) -> tuple[str, bytes]:
    """The dialect, and `data` with all but its scripts blanked, so that positions hold."""
    extension = path.rpartition(".")[2].lower()
    dialect = "typescript" if extension == "astro" else "javascript"
    code, end = bytearray(blank(data)), 0
    for attributes, span in {"vue": _in_vue, "astro": _in_astro}.get(extension, _in_markup)(data):
        if re.search(_IS_DATA, attributes):
            continue
        if language := re.search(rb"""\blang\s*=\s*["']?(tsx|ts|typescript)\b""", attributes):
            dialect = "tsx" if language[1] == b"tsx" or dialect == "tsx" else "typescript"
        if end and b"\n" not in data[end : span[0]]:
            code[end] = ord(";")  # two scripts on one line
        start, end = span
        code[start:end] = data[start:end]
    return dialect, bytes(code)


def _raw_content(data: bytes, tag: re.Match[bytes]) -> Span:
    """What an element holds if no tag but its own end counts there."""
    if tag["attributes"].endswith(b"/"):
        return tag.end(), tag.end()
    end = re.compile(rb"(?i)</%s(?![^\s/>])" % re.escape(tag["name"])).search(data, tag.end())
    return tag.end(), end.start() if end else len(data)


def _in_vue(data: bytes) -> Iterator[_Script]:
    """Only a block at the top level is a script. Blocks other than an HTML template hold raw text."""
    between_blocks = re.compile(rb"(?s)%s|%s" % (_COMMENT, _TAG))
    in_template = re.compile(rb"(?s)%s|%s|\{\{(?:(?!\{\{).)*?\}\}|(?P<end></template\b)" % (_COMMENT, _TAG))
    at = depth = 0
    while token := (in_template if depth else between_blocks).search(data, at):
        at, name = token.end(), (token["name"] or b"").lower()
        if token.lastgroup == "end":
            depth -= 1
        elif name == b"template" and (depth or not re.search(rb"""\blang=["']?(?!html)\w""", token[0])):
            depth += not token["attributes"].endswith(b"/")
        elif name and (not depth or name in (b"script", b"style", b"textarea")):
            start, at = _raw_content(data, token)
            if name == b"script" and not depth:
                yield token["attributes"], (start, at)


def _in_astro(data: bytes) -> Iterator[_Script]:
    at = 0
    if fence := re.match(_OPENING_FENCE, data):
        code = re.compile(_UP_TO_CLOSING_FENCE).match(data, fence.end())
        at = code.end() if code else len(data)
        if at == len(data) and (line := data.find(b"\n---", fence.end())) >= 0:
            at = line + 1  # a string was left open
        yield b"", (fence.end(), at)
    yield from _in_markup(data, at)


def _in_markup(data: bytes, at: int = 0) -> Iterator[_Script]:
    """In Svelte and Astro, braces hold JavaScript, both in text and in tags."""
    patterns = {
        b"": re.compile(rb"(?s)%s|%s|<(?=[a-zA-Z])|\{" % (_RAW_TAG, _COMMENT)),
        b"<": re.compile(rb"""=\s*"(?:\{[^{}]*+\}|[^"])*+"|=\s*'[^']*'|[{>]"""),
        # A script counts even here, so that a brace that was misread cannot hide one.
        b"{": re.compile(rb"(?s)%s|(?<!\w)%s|[{}]" % (_RAW_TAG, _NOT_CODE)),
    }
    opened = [b""]
    while token := patterns[opened[-1]].search(data, at):
        at = token.end()
        if token.lastgroup:
            start, at = _raw_content(data, token)
            if token["name"] == b"script":
                yield token["attributes"], (start, at)
        elif token[0] in patterns:
            opened.append(token[0])
        elif token[0] in (b">", b"}"):
            opened.pop()
