"""Reading the files that only advise the walk. One that cannot be read says nothing."""

from __future__ import annotations

import os

_LARGEST = 64 << 20


def read_or_none(path: str) -> bytes | None:
    if not os.path.isfile(path):  # opening a named pipe would block
        return None
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall() if os.fstat(file.fileno()).st_size <= _LARGEST else None
    except OSError:
        return None


def lines_of(path: str) -> list[str]:
    """The lines of one of git's files, where only a line feed ends a line."""
    text = os.fsdecode((read_or_none(path) or b"").removeprefix(b"\xef\xbb\xbf"))
    return text.replace("\r\n", "\n").removesuffix("\r").split("\n")


def names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []
