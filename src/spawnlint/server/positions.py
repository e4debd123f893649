"""From our locations to the protocol's ranges."""

from __future__ import annotations

from lsprotocol import types as lsp

from spawnlint.model import Label, Location
from spawnlint.server.buffers import Checked

_CODECS: dict[str, tuple[str, int]] = {
    lsp.PositionEncodingKind.Utf8: ("utf-8", 1),
    lsp.PositionEncodingKind.Utf16: ("utf-16-le", 2),
    lsp.PositionEncodingKind.Utf32: ("utf-32-le", 4),
}


def range_of(checked: Checked, where: Location, encoding: str) -> lsp.Range:
    """pygls has its own conversion, but that also ends a line at a form feed or U+2028."""
    if where.cell:  # a cell's lines are not lines of the notebook's JSON
        where = Location(1, 1, 1, 1)
    return lsp.Range(
        _position(checked, where.line, where.column, encoding),
        _position(checked, where.end_line, where.end_column, encoding),
    )


def range_in_excerpt(label: Label, encoding: str) -> lsp.Range:
    """For a place in another file, of which only the label's own line is at hand."""
    line, cut_off = label.location.line - 1, label.location.column - 1 - label.marked[0]
    start, end = (lsp.Position(line, cut_off + _width(label.excerpt[:at], encoding)) for at in label.marked)
    return lsp.Range(start, end)


def _position(checked: Checked, line: int, column: int, encoding: str) -> lsp.Position:
    before = checked.source.text(checked.source.line_span(line))[: column - 1]
    if line == 1 and checked.has_bom:
        before = checked.buffer.text[0] + before
    return lsp.Position(line - 1, _width(before, encoding))


def _width(text: str, encoding: str) -> int:
    codec, unit = _CODECS[encoding]
    return len(text.encode(codec, "replace")) // unit
