"""flake8's `noqa` comments, spelled exactly as flake8 wants them."""

from __future__ import annotations

from stringzilla import contains

LINE_NOQA = rb"(?i)# noqa(?::[ \t]?(?P<codes>(?:[A-Z]+[0-9]+[, \t]*)+))?"
_FILE_NOQA = rb"(?i)(?:\A(?:\xef\xbb\xbf)?|[\r\n])[ \t\f]*# flake8[:=][ \t]*noqa"


def silences_flake8(code: bytes) -> bool:
    """flake8 skips the whole file, whatever codes follow the comment."""
    if not (contains(code, b"lake8") or contains(code, b"LAKE8")):
        return False
    import re

    return re.search(_FILE_NOQA, code) is not None
