"""Keeping plain data between runs. Whatever goes wrong here costs time, and nothing else."""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from contextlib import suppress
from typing import Any

from spawnlint import __version__

LARGEST_CACHE = 200 << 20  # bytes, for all projects together
_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_ENDING = ".spawnlint-cache"


def default_folder() -> str:
    if sys.platform == "win32":
        caches = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    else:
        usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
        given = os.environ.get("XDG_CACHE_HOME", "")
        caches = given if os.path.isabs(given) else os.path.expanduser(usual)
    return os.path.join(caches, "spawnlint")


class CacheFile:
    """The format is `marshal`, which unlike `pickle` calls nothing as it loads, behind a checksum."""

    def __init__(self, folder: str, key: str) -> None:
        self._folder, self._header = folder, os.fsencode(f"{key}\0{_installation()}\0")
        self._path = os.path.join(folder, f"{zlib.crc32(os.fsencode(key)):08x}{_ENDING}")

    def load(self) -> Any:
        """None for anything but what this user's copy of this spawnlint saved under this key."""
        try:
            with open(
                os.open(self._path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)),
                "rb",
            ) as file:
                status = os.fstat(file.fileno())
                is_ours = not hasattr(os, "getuid") or status.st_uid == os.getuid()
                raw = file.read(min(status.st_size, LARGEST_CACHE)) if is_ours else b""
        except OSError:
            return None
        body = raw[len(self._header) + 4 :]
        return marshal.loads(body) if raw.startswith(self._header + _checksum(body)) else None

    def save(self, data: object) -> None:
        body = marshal.dumps(data)  # type: ignore[arg-type]
        temporary = f"{self._path}.{os.getpid()}{_ENDING}"
        try:
            os.makedirs(self._folder, 0o700, exist_ok=True)
            # It quotes lines of the user's code.
            with open(temporary, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(self._header + _checksum(body) + body)
            os.replace(temporary, self._path)
            self._drop_oldest()
        except OSError:
            with suppress(OSError):
                os.unlink(temporary)

    def _drop_oldest(self) -> None:
        with os.scandir(self._folder) as listing:
            files = [(each.stat(), each.path) for each in listing if each.name.endswith(_ENDING)]
        size = 0
        for status, path in sorted(files, key=lambda each: -each[0].st_mtime_ns):
            if (
                size := size + max(status.st_size, 100_000)
            ) > LARGEST_CACHE:  # so also at most some 2,000 files
                os.unlink(path)


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4, "little")


def _installation() -> int:
    """Changes with spawnlint's own files, with Python, and with what is installed beside them."""
    parts: list[object] = [sys.version, __version__, _PACKAGE]
    for folder in sys.path:
        with suppress(OSError):
            parts += [os.stat(folder).st_mtime_ns] if folder.endswith("-packages") else []
    pending = [_PACKAGE]
    while pending:
        with os.scandir(pending.pop()) as listing:
            for entry in listing:
                if entry.name.endswith(".py"):
                    parts.append(entry.stat().st_ctime_ns ^ entry.stat().st_mtime_ns << 1)
                elif "." not in entry.name and entry.name != "__pycache__" and entry.is_dir():
                    pending.append(entry.path)
    return zlib.crc32(repr(parts).encode())
