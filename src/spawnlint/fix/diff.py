"""Patches that `git apply` and `patch -p1` take."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from io import BytesIO
from itertools import accumulate
from typing import TYPE_CHECKING

from spawnlint.report import relative

if TYPE_CHECKING:
    from spawnlint.model import Edit, NewFile
    from spawnlint.source.text import Source

_CONTEXT = 3


def creation(new_file: NewFile) -> bytes:
    lines = _lines(new_file.text.encode())
    head = b"--- /dev/null\n+++ %s\n@@ -0,0 +1,%d @@\n" % (_label(b"b/", new_file.path), len(lines))
    return head + _marked(b"+", lines)


def change(path: str, source: Source, edits: list[Edit], before: bytes, after: bytes) -> bytes:
    """The edits say which lines changed; difflib would take quadratic time to find that out again."""
    old, new = _lines(before), _lines(after)
    ends = list(accumulate(map(len, _lines(source.data))))
    added: dict[int, int] = {}  # for each changed line, how many lines it has grown by
    for edit in edits:
        line = min(bisect_right(ends, edit.span[0]), len(old) - 1)
        added[line] = added.get(line, 0) + edit.text.count("\n")
    patch, shift = [b"--- %s\n+++ %s\n" % (_label(b"a/", path), _label(b"b/", path))], 0
    for start, end in _hunks(list(added), len(old)):
        body, first_shift = [], shift
        for index in range(start, end):
            growth = added.get(index, 0)
            became = new[index + shift : index + shift + growth + 1]
            shift += growth
            if became[-1] == old[index]:
                body += [_marked(b"+", became[:-1]), _marked(b" ", became[-1:])]
            else:
                body += [_marked(b"-", [old[index]]), _marked(b"+", became)]
        sizes = (start + 1, end - start, start + 1 + first_shift, end - start + shift - first_shift)
        patch += [b"@@ -%d,%d +%d,%d @@\n" % sizes, *body]
    return b"".join(patch)


def _hunks(changed: list[int], count: int) -> list[tuple[int, int]]:
    hunks: list[tuple[int, int]] = []
    for line in changed:
        start = max(0, line - _CONTEXT)
        if hunks and start <= hunks[-1][1]:
            start = hunks.pop()[0]
        hunks.append((start, min(count, line + _CONTEXT + 1)))
    return hunks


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
