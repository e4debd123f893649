"""The code cells of a Jupyter notebook, as one Python text."""

from __future__ import annotations

import json
import re

from spawnlint.source.text import blank

_PYTHON_CELL_MAGICS = (b"%%time", b"%%capture", b"%%prun", b"%%debug", b"%%python")
_MAGIC_LINE = (
    rb"([ \t]*(?:[\w, ]+=[ \t]*)?)((?:!(?!=)|%%?[a-zA-Z]|\?)(?:.*\\\r?\n)*.*|[\w.]+\?\??[ \t]*(?=\r?\n))"
)
_TOKEN = (
    rb"""(?s)#[^\n]*+|\\\r?\n|("{3}|'{3})(?:\\.|(?!\1).)*+\1?|(["'])(?:\\.|(?!\2)[^\n])*+\2?"""
    rb"|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<line_end>\n)"
)


def read_cells(data: bytes) -> tuple[bytes, bytes, tuple[tuple[int, int], ...]]:
    """The text, the same without IPython's syntax, and the offset and number of each cell in it."""
    notebook = json.loads(data.decode("utf-8", "replace"))
    metadata = notebook.get("metadata", {})
    language = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
    texts, cells, offset = [], [], 0
    for number, cell in enumerate(notebook["cells"], 1):
        if cell["cell_type"] == "code" and str(language or "python").lower().startswith("python"):
            texts.append("".join(cell["source"]).encode("utf-8", "replace") + b"\n")
            cells.append((offset, number))
            offset += len(texts[-1])
    return b"".join(texts), b"".join(map(_without_magics, texts)), tuple(cells)


def _without_magics(cell: bytes) -> bytes:
    start = cell.lstrip()
    if start.startswith(b"%%") and not start.startswith(_PYTHON_CELL_MAGICS):
        return blank(cell)
    pieces, at = [], 0
    while at < len(cell):
        magic = re.compile(_MAGIC_LINE).match(cell, at)
        end = magic.end() if magic else _statement_end(cell, at)
        pieces.append(_as_python(magic) if magic else cell[at:end])
        at = end
    return b"".join(pieces)


def _statement_end(cell: bytes, start: int) -> int:
    """A magic starts a statement: inside brackets or a string, `%name` is Python."""
    depth = 0
    for token in re.compile(_TOKEN).finditer(cell, start):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "line_end" and depth <= 0:
            return token.end()
    return len(cell)


def _as_python(magic: re.Match[bytes]) -> bytes:
    """A name takes the magic's place, so that a block or an assignment around it still parses."""
    timed = re.match(rb"%time(?:it)? +(?![ -])", magic[2])
    if timed:  # `%time statement` runs the statement
        return magic[1] + b"_;".ljust(timed.end()) + magic[2][timed.end() :]
    return magic[1] + b"_" + blank(magic[2][1:])
