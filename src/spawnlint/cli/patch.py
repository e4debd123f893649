"""Showing a patch on a terminal, where the file's own text must not act on it."""

from __future__ import annotations

from spawnlint.report import Report, printable

_STYLES = {"+": "32", "-": "31", "@": "36"}


def for_terminal(patch: bytes, has_colour: bool) -> str:
    paint = Report((), has_colour=has_colour).paint
    lines = (printable(line.decode(errors="surrogateescape")) for line in patch.splitlines())
    return "".join((paint(_STYLES[line[0]], line) if line[:1] in _STYLES else line) + "\n" for line in lines)
