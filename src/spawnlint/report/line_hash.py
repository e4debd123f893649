"""`primaryLocationLineHash`, the one fingerprint by which GitHub follows an alert from run to run.

It must equal what GitHub's upload action would work out, or that action warns of each result.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

from spawnlint.project.reading import read_or_none

_WINDOW = 100  # UTF-16 units from the start of the line, without spaces and tabs


def line_hash(path: str, line: int) -> str | None:
    windows = _windows(path)
    if line > len(windows):
        return None
    window, occurrence = windows[line - 1]
    number = 0
    for at in range(0, len(window), 2):
        number = (number * 37 + int.from_bytes(window[at : at + 2], "big")) % 2**64
    return f"{number:x}:{occurrence}"


@lru_cache(maxsize=1)  # the findings of one file come together
def _windows(path: str) -> list[tuple[bytes, int]]:
    if (raw := read_or_none(path)) is None:
        return []
    text = re.sub(r"\r\n?", "\n", raw.decode(errors="replace")).replace(" ", "").replace("\t", "")
    padded = text + "\uffff" + "\0" * _WINDOW
    windows, seen = [], Counter[bytes]()
    for start in (0, *(line_end.end() for line_end in re.finditer("\n", text))):
        window = padded[start : start + _WINDOW].encode("utf-16-be")[: 2 * _WINDOW]
        seen[window] += 1
        windows.append((window, seen[window]))
    return windows
