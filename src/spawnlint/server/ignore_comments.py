"""Finding the edit that silences one finding with a comment."""

from __future__ import annotations

import gc
import re
from collections import Counter
from collections.abc import Iterator

from spawnlint.model import Edit, Finding
from spawnlint.server.buffers import Checked, check_buffer
from spawnlint.source.text import Source

_CODE_LIST = rb"spawnlint:[ \t]*ignore[ \t]*\[[^\]]+(?=\])"


def silencing_edit(finding: Finding, checked: Checked) -> Edit | None:
    """Each place is tried out, since inside a string or JSX a comment would be mere text."""
    source, line = checked.source, finding.location.line
    wanted = Counter(
        each.code for each in checked.findings if (each.code, each.location.line) != (finding.code, line)
    )
    for offset, text in _candidates(source, finding):
        edited = source.text((0, offset)) + text + source.text((offset, len(source.data)))
        left = check_buffer(checked.buffer._replace(text=edited), checked.policy).findings
        gc.collect()  # as in `Session.check`
        if Counter(each.code for each in left) == wanted:
            return Edit((offset, offset), source.locate((offset, offset)), text)
    return None


def _candidates(source: Source, finding: Finding) -> Iterator[tuple[int, str]]:
    line = finding.location.line
    start, end = source.line_span(line)
    above = source.line_span(line - 1) if line > 1 else (0, 0)
    for span in (start, end), above:
        if codes := re.compile(_CODE_LIST).search(source.data, *span):
            yield codes.end(), f", {finding.code}"

    marker = "#" if source.language == "python" else "//"
    directive = f"spawnlint: ignore[{finding.code}]"
    text, text_above = source.text((start, end)), source.text(above).strip()
    places = []
    if not text_above.endswith("\\") and not text.startswith("#!"):
        indent = text[: len(text) - len(text.lstrip(" \t"))]
        line_end = re.search(rb"\r\n?|\n", source.data)
        places.append((start, f"{indent}{marker} {directive}{line_end[0].decode() if line_end else chr(10)}"))
    if not text.endswith("\\"):
        places.append((end, f"{'  ' if source.language == 'python' else ' '}{marker} {directive}"))
    # A comment above may be another tool's directive for the next line, and must stay next to it.
    yield from reversed(places) if text_above.startswith(marker) else places
    if source.language == "javascript":
        yield start + len(text[: finding.location.column - 1].encode()), f"/* {directive} */ "
