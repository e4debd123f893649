"""The signs by which a file's own name and text say that a program wrote it.

Every file of a walk comes through here, so each test starts with a search that an ordinary file fails.
"""

from __future__ import annotations

from stringzilla import contains

from spawnlint.catalog.helper import is_helper

HEADER_SIZE = 3000  # room for a licence above the mark
_HEADER = (  # the comments and the docstring above the first statement
    rb"(?s)(?:\xef\xbb\xbf)?(?:\s++|(?:#|//)[^\r\n]*+|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|<script[^>]*+>|---"
    rb"""|["']use \w+["'];?|[ru]?(?P<quotes>"{3}|'{3}).*?(?:(?P=quotes)|\Z))*+"""
)
_MARK = (  # in quotation marks, a mark is only spoken of
    rb"""(?m)(?:(?<![\w"'`])|(?<="{3}|'{3}))(?:@generated\b(?![-/])|DO NOT EDIT\b)"""
    rb"""|(?i:generated\b.{0,120}(?:\n.{0,40})?(?<![\w"'`])do not (?:edit|modify)\b"""
    rb"|\bdo not (?:edit|modify)\b.{0,80}\b(?:auto)?generated\b)"
)
_TEXT = rb"""(?s)//[^\n]*+|/\*.*?(?:\*/|\Z)|(["'`])(?:(?!\1)[^\\]|\\.)*+\1?"""
_LONG_LINE = 500
_SAMPLE_SIZE = 1 << 15


def has_generated_name(name: str) -> bool:
    return ".min." in name or ".bundle." in name


def has_generated_header(raw: bytes) -> bool:
    head = raw[:HEADER_SIZE]
    if not (contains(head, b"enerated") or contains(head, b"DO NOT EDIT")) or is_helper(raw):
        return False
    import re

    header = re.match(_HEADER, head)
    return bool(header and re.search(_MARK, header[0]))


def is_minified(raw: bytes) -> bool:
    """Whether most of a script's statements stand in long lines. A long string or table is not enough."""
    middle = len(raw) // 2
    if middle < _LONG_LINE or raw.find(b"\n", middle, middle + _LONG_LINE) >= 0:
        return False
    import re

    code = re.sub(_TEXT, b"", raw[:_SAMPLE_SIZE])
    packed = b"".join(line for line in code.splitlines() if len(line) > _LONG_LINE)
    return 2 * len(packed) > len(code) and packed.count(b"(") * 200 > len(packed) > 15 * packed.count(b" ")


def source_map_url(raw: bytes) -> bytes | None:
    """What the last line of a script names as its source map."""
    start = raw.rfind(b"\n", 0, -4) + 1
    if not raw.startswith((b"//# sourceMappingURL=", b"//@ sourceMappingURL="), start):
        return None
    return raw[start:].partition(b"=")[2].strip()


def bundled_files(raw: bytes) -> list[bytes]:
    """esbuild opens a bundle with its own helpers, and names each source in a comment above its code."""
    if not contains(raw[:HEADER_SIZE], b"var __defProp = Object.defineProperty;"):
        return []
    import re

    return re.findall(rb"\n\r?\n// (?!\S*node_modules/)(\S+\.[cm]?[jt]sx?)(?=\r?\n)", raw)
