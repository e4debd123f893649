"""Cutting a file between top-level statements, so that each part can be parsed alone."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.model import Span
    from spawnlint.syntax.language import Language

_SMALLEST_PART = 200  # bytes; below this a parse costs more to start than to run


class Outline:
    def __init__(self, code: bytes, language: Language) -> None:
        self._code, self._language = code, language
        self._candidates = language.statement_starts(code)
        self._cuts = [0]

    def part_at(self, offset: int) -> Span:
        cuts = self._cuts
        while cuts[-1] <= offset:
            cuts.append(self._next_cut(cuts[-1]))
        index = bisect_right(cuts, offset)
        return cuts[index - 1], cuts[index]

    def _next_cut(self, start: int) -> int:
        earliest = start + _SMALLEST_PART
        while (index := bisect_left(self._candidates, earliest)) < len(self._candidates):
            cut = self._candidates[index]
            if self._language.is_whole(self._code, start, cut):
                return cut
            earliest = cut + 1 + (cut - start) // 2  # growing steps keep the rescanning linear
        return len(self._code)
