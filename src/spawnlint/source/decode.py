"""Decoding a file, and finding the code in it."""

from __future__ import annotations

import codecs

from spawnlint.source.text import Source

_HEAD_SIZE = 10_000  # bytes, for the two lines that may declare an encoding
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Undecodable(Exception):
    """The message names the cause."""


def load(path: str, kind: str, raw: bytes, *, on_disk: bool = True) -> Source:
    """A file as it is saved."""
    if is_wide(raw):
        raise Undecodable("the file is in UTF-16 or UTF-32, not UTF-8")
    encoding = "utf-8-sig" if raw.startswith(codecs.BOM_UTF8) else "utf-8"
    try:
        if kind == "python" and encoding == "utf-8" and b"coding" in raw[:_HEAD_SIZE]:
            import tokenize

            # The declaration is ASCII, and `tokenize` would refuse other bytes that stand near it.
            lines = raw[:_HEAD_SIZE].decode("ascii", "ignore").encode().splitlines(keepends=True)
            encoding = tokenize.detect_encoding(iter(lines).__next__)[0]
        data = (
            raw
            if encoding == "utf-8"
            else raw.decode(encoding, "surrogateescape").encode("utf-8", "surrogateescape")
        )
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise Undecodable(f"the file cannot be decoded ({error})") from None
    return from_utf8(path, kind, data, encoding=encoding, on_disk=on_disk)


def from_utf8(path: str, kind: str, data: bytes, *, encoding: str = "utf-8", on_disk: bool = True) -> Source:
    """Text that is already decoded, as an editor or flake8 has it."""
    if kind == "notebook":
        from spawnlint.source.notebook import read_cells

        try:
            data, code, cells = read_cells(data)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise Undecodable(f"the file is not a Jupyter notebook in format 4 ({error})") from None
        return Source(path, "python", data, code=code, container=kind, cells=cells, on_disk=on_disk)
    if kind == "component":
        from spawnlint.source.component import scripts_of

        dialect, code = scripts_of(path, data)
        return Source(path, dialect, data, encoding=encoding, code=code, container=kind, on_disk=on_disk)
    return Source(path, kind, data, encoding=encoding, on_disk=on_disk)


def is_wide(raw: bytes) -> bool:
    """Text with two or four bytes a character, in which no name can be found as it stands."""
    return raw[:2] in _WIDE_MARKS or (0 in raw[:8] and raw.count(0, 0, 8) > 2)
