"""Joining fixes, and splicing their edits into text."""

from __future__ import annotations

from collections.abc import Iterable

from spawnlint.model import Edit, Fix, Span


def merge_fixes(fixes: Iterable[Fix]) -> list[Edit]:
    """The edits of several fixes to one file, each once, in the order of the text.

    Edits at one offset stay in the order in which they are to appear: the import before a wrapper.
    """
    edits = dict.fromkeys(edit for fix in fixes for edit in fix.edits)
    return sorted(edits, key=lambda edit: edit.span)


def splice(data: bytes, edits: Iterable[Edit]) -> tuple[bytes, list[Span]]:
    """`data` after ordered edits, and where the text of each has landed."""
    result, done, landed = bytearray(), 0, []
    for edit in edits:
        result += data[done : edit.span[0]]
        start = len(result)
        result += edit.text.encode("utf-8", "surrogateescape")
        landed.append((start, len(result)))
        done = edit.span[1]
    return bytes(result + data[done:]), landed
