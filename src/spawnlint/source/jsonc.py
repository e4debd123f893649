"""JSON with comments and trailing commas, as in `tsconfig.json`."""

from __future__ import annotations

import json
import re
from typing import Any

_STRING = r'("(?:[^"\\]|\\.)*+"?)'
_COMMENT = r"//[^\r\n]*|/\*.*?(?:\*/|\Z)"
_LAST_COMMA = r",(?=\s*+[}\]])"


def parse_object(raw: bytes) -> dict[str, Any] | None:
    """None for anything but a JSON object."""
    text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
    try:
        try:
            document = json.loads(text)
        except ValueError:  # most files are plain JSON, and never pay for these patterns
            document = json.loads(_without(_LAST_COMMA, _without(_COMMENT, text)).strip() or "{}")
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None


def _without(pattern: str, text: str) -> str:
    return re.sub(f"(?s){_STRING}|{pattern}", lambda match: match[1] or " ", text)
