"""The code cells of a Jupyter notebook, as one Python text."""

from __future__ import annotations

import json
import re

from spawnlint.source.text import blank

_PYTHON_CELL_MAGICS = (b"%%time", b"%%capture", b"%%prun", b"%%debug", b"%%python")
_MAGIC_LINE = (
    rb"(?m)^([ \t]*(?:[\w, ]+=[ \t]*)?)((?:!(?!=)|%%?[a-zA-Z]|\?)(?:.*\\\r?\n)*.*|[\w.]+\?\??[ \t]*$)"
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
    return re.sub(_MAGIC_LINE, _as_python, cell)


def _as_python(magic: re.Match[bytes]) -> bytes:
    """A name takes the magic's place, so that a block or an assignment around it still parses."""
    timed = re.match(rb"%time(?:it)? +(?![ -])", magic[2])
    if timed:  # `%time statement` runs the statement
        return magic[1] + b"_;".ljust(timed.end()) + magic[2][timed.end() :]
    return magic[1] + b"_" + blank(magic[2][1:])
