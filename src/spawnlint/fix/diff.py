"""Patches that `git apply` and `patch -p1` take."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from io import BytesIO
from typing import TYPE_CHECKING

from spawnlint.report import relative

if TYPE_CHECKING:
    from spawnlint.fix.draft import Draft

_CONTEXT = 3
_Block = tuple[int, int, list[bytes]]  # old lines, from and to, and the lines that take their place


def creation(path: str, text: str) -> bytes:
    lines = _lines(text.encode())
    head = b"--- /dev/null\n+++ %s\n@@ -0,0 +1,%d @@\n" % (_label(b"b/", path), len(lines))
    return head + _marked(b"+", lines)


def change(draft: Draft) -> bytes:
    path = os.path.realpath(draft.original.path)  # a patch is not applied through a link
    old, new = (_lines(source.encode(source.data)) for source in (draft.original, draft.source))
    hunks: list[list[_Block]] = []
    for block in _blocks(draft, old, new):
        if not hunks or block[0] - hunks[-1][-1][1] > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(block)
    patch, shift = [b"--- %s\n+++ %s\n" % (_label(b"a/", path), _label(b"b/", path))], 0
    for blocks in hunks:
        first = done = max(0, blocks[0][0] - _CONTEXT)
        last, body = min(len(old), blocks[-1][1] + _CONTEXT), []
        for start, end, lines in blocks:
            body += [_marked(b" ", old[done:start]), _marked(b"-", old[start:end]), _marked(b"+", lines)]
            done = end
        growth = sum(len(lines) - (end - start) for start, end, lines in blocks)
        sizes = first + 1, last - first, first + 1 + shift, last - first + growth
        patch += [b"@@ -%d,%d +%d,%d @@\n" % sizes, *body, _marked(b" ", old[done:last])]
        shift += growth
    return b"".join(patch)


def _blocks(draft: Draft, old: list[bytes], new: list[bytes]) -> list[_Block]:
    """The edits say which lines changed; difflib would take quadratic time to find that out again."""
    line_ends = [match.start() for match in re.finditer(b"\n", draft.original.data)]
    touched: list[list[int]] = []  # first line, last line, lines gained
    for edit in draft.edits():
        first, last = (bisect_left(line_ends, offset) for offset in edit.span)
        if not touched or first > touched[-1][1]:
            touched.append([first, last, 0])
        touched[-1][1:] = last, touched[-1][2] + edit.text.count("\n") - (last - first)
    blocks, shift = [], 0
    for start, last, growth in touched:
        end, lines = min(last + 1, len(old)), new[start + shift : last + 1 + shift + growth]
        while lines and start < end and lines[-1] == old[end - 1]:
            end, lines = end - 1, lines[:-1]
        while lines and start < end and lines[0] == old[start]:
            start, lines = start + 1, lines[1:]
        blocks.append((start, end, lines))
        shift += growth
    return blocks


def _lines(data: bytes) -> list[bytes]:
    return BytesIO(data).readlines()  # to a patch, only \n ends a line


def _marked(mark: bytes, lines: list[bytes]) -> bytes:
    return b"".join(
        mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n") for line in lines
    )


def _label(prefix: bytes, path: str) -> bytes:
    name = prefix + os.fsencode(relative(path))
    escaped = re.sub(rb'[\0-\x1f"\\\x7f]', lambda match: b"\\%03o" % match[0][0], name)
    if escaped != name:
        return b'"%s"' % escaped
    return name + b"\t" if b" " in name else name
