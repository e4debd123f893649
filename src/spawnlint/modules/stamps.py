"""Telling cheaply that a file or a folder is as it was."""

from __future__ import annotations

import os
import time
import zlib

UNSETTLED, MISSING = 0, 1  # stamps of their own; an unsettled one equals no later stamp
_SECOND = 1_000_000_000
_CLOCK_TICK = _SECOND // 50


def stamp_of(path: str) -> int:
    try:
        return stamp_from(os.stat(path), path)
    except (OSError, ValueError):
        return MISSING


def stamp_from(status: os.stat_result, path: str) -> int:
    """A program can restore a file's size and modification time, but not the time of its last change."""
    changed = status.st_ctime_ns
    if os.name == "nt" and os.path.isfile(path):  # there, `st_ctime` is the time of creation
        with open(path, "rb") as file:
            return hash((status.st_size, zlib.crc32(file.read())))
    # A second edit within one tick of the file system's clock would leave the same time.
    if time.time_ns() - changed < (_CLOCK_TICK if changed % _SECOND else 2 * _SECOND):
        return UNSETTLED
    return hash((status.st_size, status.st_mtime_ns, changed, status.st_ino))


def has_changed(path: str, stamp: int) -> bool:
    return stamp == UNSETTLED or stamp_of(path) != stamp
