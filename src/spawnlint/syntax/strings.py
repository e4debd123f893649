"""The escapes of string literals, which the two languages mostly share."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress

_ESCAPE = (
    r"(?s)\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,6})\}"
    r"|U([0-9a-fA-F]{8})|([0-7]{1,3})|N\{[\w -]+\}|\r\n|.)"
)
_SIMPLE = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "\n": "", "\r\n": ""}


def unescape(text: str, *, keeps_unknown: bool) -> str:
    """`keeps_unknown`: Python keeps the backslash of an unknown escape, and JavaScript drops it."""

    def replace(match: re.Match[str]) -> str:
        if match.lastindex:
            return chr(min(int(match[match.lastindex], 8 if match[5] else 16), 0x10FFFF))
        escaped = match[0][1:]
        if escaped.startswith("N{") and keeps_unknown:
            with suppress(KeyError):
                return unicodedata.lookup(escaped[2:-1])
        return _SIMPLE.get(escaped, match[0] if keeps_unknown and escaped not in "\\'\"" else escaped)

    return re.sub(_ESCAPE, replace, text) if "\\" in text else text
