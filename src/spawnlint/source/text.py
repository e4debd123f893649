"""The text, encoding and positions of one file."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from spawnlint.model import Label, Location, Span

_EXCERPT_MARGIN = 100  # characters kept around a mark on a very long line
_STRIDE = 4096  # bytes between remembered character counts, so that one huge line stays cheap
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class Region:
    """A span of one file. A finding can involve several files."""

    __slots__ = ("end", "source", "start")

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source, self.start, self.end = source, start, end

    @property
    def span(self) -> Span:
        return self.start, self.end

    def contains(self, other: Region) -> bool:
        return self.source is other.source and self.start <= other.start and other.end <= self.end


class Source:
    """One file. Every span is an offset into `data`, which is UTF-8 whatever the file's encoding."""

    def __init__(
        self,
        path: str,
        dialect: str,
        data: bytes,
        *,
        encoding: str = "utf-8",
        code: bytes | None = None,
        container: str | None = None,
        cells: tuple[tuple[int, int], ...] = (),
        on_disk: bool = True,
    ) -> None:
        self.path = path
        self.dialect = dialect  # "python", "javascript", "typescript" or "tsx"
        self.language = "python" if dialect == "python" else "javascript"
        self.data = data
        self.encoding = encoding
        self.code = data if code is None else code  # for the parser: same length, non-code blanked
        self.container = container  # "notebook" or "component"
        self.cells = cells  # (offset, number) of each code cell
        self.on_disk = on_disk  # false for standard input

    def text(self, span: Span) -> str:
        return self.data[span[0] : span[1]].decode("utf-8", "surrogateescape")

    def encode(self, data: bytes) -> bytes:
        """The bytes on disk for `data`, an edited copy of `self.data`."""
        return data.decode("utf-8", "surrogateescape").encode(self.encoding, "surrogateescape")

    @cached_property
    def line_starts(self) -> list[int]:
        # Unlike str.splitlines, this ends lines at \n, \r\n and \r alone.
        starts, offset = [0], 0
        for line in self.data.splitlines(keepends=True):
            offset += len(line)
            starts.append(offset)
        if len(starts) > 1 and not self.data.endswith((b"\n", b"\r")):
            starts.pop()
        return starts

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def line_span(self, line: int) -> Span:
        """Line number `line` without its line end."""
        start = self.line_starts[line - 1]
        if line == len(self.line_starts):
            return start, len(self.data)
        after = self.line_starts[line]
        return start, after - (2 if self.data.endswith(b"\r\n", start, after) else 1)

    def locate(self, span: Span) -> Location:
        line, column = self._position(span[0])
        end_line, end_column = self._position(span[1])
        if not self.cells:
            return Location(line, column, end_line, end_column)
        start, cell = self.cells[bisect_right(self.cells, span[0], key=lambda cell: cell[0]) - 1]
        above = self.line_of(start) - 1
        return Location(line - above, column, end_line - above, end_column, cell)

    def label(self, span: Span, text: str = "") -> Label:
        first, last = self.line_span(self.line_of(span[0]))
        start = min(span[0], last)
        end = min(span[1], last, start + 4 * _EXCERPT_MARGIN)
        before = self.text((max(first, start - 4 * _EXCERPT_MARGIN), start))
        marked = self.text((start, end))
        after = self.text((end, min(last, end + 4 * _EXCERPT_MARGIN)))
        if len(marked) > _EXCERPT_MARGIN:
            marked, after = marked[:_EXCERPT_MARGIN], "…"
        if len(before) > _EXCERPT_MARGIN:
            before = "…" + before[-_EXCERPT_MARGIN // 2 :]
        if len(after) > _EXCERPT_MARGIN:
            after = after[:_EXCERPT_MARGIN] + "…"
        return Label(
            self.locate(span), before + marked + after, (len(before), len(before + marked)), text, self.path
        )

    def _position(self, offset: int) -> tuple[int, int]:
        line = self.line_of(offset)
        start = self.line_starts[line - 1]
        if offset - start <= _STRIDE:
            return line, len(self.text((start, offset))) + 1
        return line, self._characters_before(offset) - self._characters_before(start) + 1

    def _characters_before(self, offset: int) -> int:
        block = offset // _STRIDE
        return self._characters_at_stride[block] + _count_characters(self.data[block * _STRIDE : offset])

    @cached_property
    def _characters_at_stride(self) -> list[int]:
        counts = [0]
        for start in range(0, len(self.data), _STRIDE):
            counts.append(counts[-1] + _count_characters(self.data[start : start + _STRIDE]))
        return counts


def _count_characters(data: bytes) -> int:
    return len(data.translate(None, _CONTINUATION_BYTES))


def parseable(data: bytes) -> bytes:
    """`data` at the same length, without what the grammars trip on: stray bytes, NUL and lone CR."""
    if not data.isascii():
        data = data.decode("utf-8", "surrogateescape").encode("utf-8", "replace")
    if b"\r" in data:
        data = re.sub(rb"\r(?!\n)", b"\n", data)
    return data.replace(b"\0", b" ")


def blank(data: bytes) -> bytes:
    """Spaces in place of `data`, keeping its line ends."""
    return data.translate(_BLANKS)


_BLANKS = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))
