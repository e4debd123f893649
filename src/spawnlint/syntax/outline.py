"""Cutting a file between statements and methods, so that each part can be parsed alone."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.source.decode import Undecodable

if TYPE_CHECKING:
    from spawnlint.model import Span
    from spawnlint.syntax.language import Language

_SMALLEST_PART = 200  # bytes; below this a parse costs more to start than to run
_SMALLEST_CUT_CLASS = 3000
_MOST_MEMORY = 900 << 20
_BYTES_PER_TOKEN = {"python": 450, "javascript": 200}  # of a syntax tree, measured on lists of numbers
_SURELY_FITS = 1 << 20  # bytes of source
_SHAPES = b"".join(  # white space, a semicolon, part of a word, or other punctuation
    b" "
    if byte <= 32
    else b";"
    if byte == 59
    else b"w"
    if byte > 127 or chr(byte).isalnum() or byte in b"_$"
    else b"."
    for byte in range(256)
)


class Outline:
    def __init__(self, code: bytes, language: Language) -> None:
        self._code, self._language = code, language
        self._cuts = [0]
        self._bodies: dict[int, int] = {}  # by header: where its line ends, or -1 if it defines nothing
        self._admitted: set[Span] = set()
        self._memory = 0

    def part_at(self, offset: int) -> Span:
        """The run of top-level statements that holds an offset."""
        cuts = self._cuts
        while cuts[-1] <= offset and cuts[-1] < len(self._code):
            cuts.append(self._next_cut(cuts[-1], self._statement_starts) or len(self._code))
        index = min(bisect_right(cuts, offset), len(cuts) - 1)
        self.admit(part := (cuts[index - 1], cuts[index]))
        return part

    def method_cuts(self, part: Span) -> list[int]:
        """Where a part that is one large class can be cut between methods."""
        candidates = (
            self._language.member_starts(self._code, *part) if part[1] - part[0] > _SMALLEST_CUT_CLASS else []
        )
        return self._cuts_among(candidates, part[0], _SMALLEST_PART)

    def refine(self, part: Span) -> bool:
        """Cut a part at every statement, so that an error in one cannot swallow the next."""
        cuts = self._cuts_among(self._language.restarts(self._code, *part), part[0], 1)
        index = bisect_right(self._cuts, part[0])
        self._cuts[index:index] = cuts
        return bool(cuts)

    def is_in_definition(self, offset: int) -> bool:
        """Whether an offset is on an indented line below the header of a top-level function or class."""
        index = bisect_right(self._unindented_lines, offset)
        header = self._unindented_lines[index - 1] if index else 0
        if header not in self._bodies:
            is_definition = re.compile(self._language.definition_start).match(self._code, header)
            self._bodies[header] = self._code.find(b"\n", header) if is_definition else -1
        return 0 <= self._bodies[header] < offset

    def admit(self, span: Span) -> None:
        """Count a span that is about to be parsed against the memory that one file may take."""
        if len(self._code) < _SURELY_FITS or span in self._admitted:
            return
        shapes = self._code[span[0] : span[1]].translate(_SHAPES)
        # A statement takes about as much as one more token.
        tokens = shapes.count(b".") + 2 * shapes.count(b";") + sum(map(shapes.count, (b".w", b";w", b" w")))
        self._admitted.add(span)
        self._memory += tokens * _BYTES_PER_TOKEN[self._language.name]
        if self._memory > _MOST_MEMORY:
            raise Undecodable("the file is too dense to check in 1 GB of memory")

    @cached_property
    def _statement_starts(self) -> list[int]:
        return self._language.statement_starts(self._code)

    @cached_property
    def _unindented_lines(self) -> list[int]:
        return [match.end() for match in re.finditer(rb"\n(?=[^\s#)])", self._code)]

    def _cuts_among(self, candidates: list[int], cut: int, smallest: int) -> list[int]:
        cuts = []
        while next_cut := self._next_cut(cut, candidates, smallest):
            cuts.append(cut := next_cut)
        return cuts

    def _next_cut(self, start: int, candidates: list[int], smallest: int = _SMALLEST_PART) -> int | None:
        earliest = start + smallest
        while (index := bisect_left(candidates, earliest)) < len(candidates):
            cut = candidates[index]
            if self._language.is_whole(self._code, start, cut):
                return cut
            earliest = cut + 1 + (cut - start) // 4  # growing steps keep the rescanning linear
        return None
