"""Finding a word in source text. Looking there first is much cheaper than walking a tree."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict

from stringzilla import find

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$")
_MEMBER = re.compile(rb"\.(\w++)(?!\\)")
_INDEX_COST = 1000  # building the index costs as much as this many scans of the file


def offsets_of(code: bytes, word: bytes, start: int = 0, end: int | None = None) -> list[int]:
    """Where `word` stands as a whole word."""
    last, size, offsets = len(code), len(word), []
    end = last if end is None else end
    while size and start < end and (at := find(code, word, start, end)) >= 0:
        start = at + size
        if not (at and code[at - 1] in _WORD_BYTES) and not (start < last and code[start] in _WORD_BYTES):
            offsets.append(at)
    return offsets


def may_matter(code: bytes, start: int, end: int, members: frozenset[str] | None) -> bool:
    """False where the text shows a word to be a member itself, or to lead to none of `members`."""
    if code.endswith(b".", 0, start) and not code.endswith(b"...", 0, start):
        return False
    return members is None or not (member := _MEMBER.match(code, end)) or member[1].decode() in members


class Words:
    """`offsets_of` for one file. Before many searches become quadratic, an index takes over."""

    def __init__(self, code: bytes) -> None:
        self._code = code
        self._allowance = _INDEX_COST * len(code) + 1_000_000
        self._index: dict[bytes, list[int]] = defaultdict(list)

    def find(self, word: bytes, start: int, end: int) -> list[int]:
        if self._allowance < 0 and _WORD_BYTES.issuperset(word):
            offsets = self._indexed().get(word, [])
            return offsets[bisect_left(offsets, start) : bisect_left(offsets, end)]
        # A very short word is found inside so many others that it costs far more.
        self._allowance -= (end - start) * (100 if len(word) < 3 else 1)
        return offsets_of(self._code, word, start, end)

    def _indexed(self) -> dict[bytes, list[int]]:
        if not self._index:
            for match in re.finditer(rb"[\w$]+", self._code):
                self._index[match[0]].append(match.start())
        return self._index
