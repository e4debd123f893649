"""Finding a word in source text. Looking there first is much cheaper than walking a tree."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict

from stringzilla import find

WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$")
_NEAR_MISS_COST = 4000  # a match inside a longer word costs as much as scanning this many bytes
_INDEX_COST = 1000  # and the index as much as this many scans of the file


class Words:
    def __init__(self, code: bytes) -> None:
        self._code = code
        self._allowance = _INDEX_COST * len(code) + 1_000_000
        self._index: dict[bytes, list[int]] = defaultdict(list)

    def find(self, word: bytes, start: int, end: int) -> list[int]:
        """Where `word` stands as a whole word between two offsets."""
        # Searching for each of many names would be quadratic, so an index takes over when it pays.
        if self._allowance < 0 and WORD_BYTES.issuperset(word):
            offsets = self._indexed().get(word, [])
            return offsets[bisect_left(offsets, start) : bisect_left(offsets, end)]
        code, size, offsets = self._code, len(word), []
        self._allowance -= end - start
        at = find(code, word, start, end) if word and start < end else -1
        while at >= 0:
            after = at + size
            if (at and code[at - 1] in WORD_BYTES) or (after < len(code) and code[after] in WORD_BYTES):
                self._allowance -= _NEAR_MISS_COST
            else:
                offsets.append(at)
            at = find(code, word, after, end) if after < end else -1
        return offsets

    def _indexed(self) -> dict[bytes, list[int]]:
        if not self._index:
            for match in re.finditer(rb"[\w$]+", self._code):
                self._index[match[0]].append(match.start())
        return self._index


_MEMBER = re.compile(rb"\.(\w++)(?!\\)")


def member_after(code: bytes, offset: int) -> str | None:
    """`name` where the text at `offset` is `.name`."""
    match = _MEMBER.match(code, offset)
    return match[1].decode() if match else None
