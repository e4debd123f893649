"""The scripts inside Vue, Svelte and Astro files."""

from __future__ import annotations

import re

from spawnlint.source.text import blank

_SCRIPT = (
    rb"(?is)<!--.*?(?:-->|\Z)"
    rb"""|<script(?P<attributes>(?:\s(?:"[^"]*"|'[^']*'|[^'"<>])*+)?)(?<!/)>"""
    rb"(?P<code>.*?)(?:</script\s*>|\Z)"
)
_FRONT_MATTER = rb"(?s)\s*---(?P<code>.*?[\r\n])---"
_NOT_CODE = rb"""\btype\s*=\s*["']?(?![\w/]*script|module|ts)\w"""


def scripts_of(path: str, data: bytes) -> tuple[str, bytes]:
    """The dialect, and `data` with all but its scripts blanked, so that positions hold."""
    front_matter = re.match(_FRONT_MATTER, data) if path.endswith(".astro") else None
    spans = [front_matter.span("code")] if front_matter else []
    dialect = "typescript" if path.endswith(".astro") else "javascript"
    for script in re.compile(_SCRIPT).finditer(data, front_matter.end() if front_matter else 0):
        if script["code"] is not None and not re.search(_NOT_CODE, script["attributes"]):
            spans.append(script.span("code"))
            if language := re.search(rb"""\blang\s*=\s*["']?(tsx|ts|typescript)\b""", script["attributes"]):
                dialect = "tsx" if language[1] == b"tsx" else "typescript"
    code = bytearray(blank(data))
    for start, end in spans:
        code[start:end] = data[start:end]
    return dialect, bytes(code)
