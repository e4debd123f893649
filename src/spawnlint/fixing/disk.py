"""Questions about the project around a file. Nothing is remembered, since an editor runs for days."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator

_LARGEST_READ = 1 << 20


def read(path: str, size: int = _LARGEST_READ) -> bytes:
    """The start of a regular file, or nothing."""
    try:
        if not os.path.isfile(path):  # opening a FIFO would wait
            return b""
        with open(path, "rb") as file:
            return file.read(size)
    except (OSError, ValueError):
        return b""


def entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return sorted(found, key=lambda entry: entry.name)
    except OSError:
        return []


def has(folder: str, *names: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in names)


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def steps(folder: str, path: str) -> list[str]:
    """The names that lead from `folder` to `path`."""
    return [] if path == folder else os.path.relpath(path, folder).split(os.sep)


def upward(folder: str, last: str | None = None) -> Iterator[str]:
    """`folder` and those above it, up to `last`."""
    yield folder
    while folder != last and folder != (folder := os.path.dirname(folder)):
        yield folder


def nearest(folder: str, *names: str) -> str | None:
    """The closest folder, from `folder` up, that holds one of `names`."""
    return next((above for above in upward(folder) if has(above, *names)), None)


def project_root(folder: str, *manifests: str) -> str:
    if root := nearest(folder, *manifests, ".git", "spawnlint.toml"):
        return root
    working = os.getcwd()
    return working if is_inside(folder, working) and working != os.path.dirname(working) else folder


def leaves_project(path: str) -> bool:
    """Whether writing to `path` would follow a link out of the repository, or the working directory."""
    real = os.path.realpath(path)
    if real == path:
        return False
    start = os.getcwd() if is_inside(path, os.getcwd()) else os.path.dirname(path)
    return not is_inside(real, os.path.realpath(nearest(start, ".git") or start))


def require_writable(path: str) -> None:
    # The mode is looked at too, since root may write to anything.
    if not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")


def is_hard_linked_elsewhere(path: str) -> bool:
    try:
        status = os.stat(path)
    except OSError:
        return False
    if status.st_nlink < 2 or not stat.S_ISREG(status.st_mode):
        return False
    return sum(entry.inode() == status.st_ino for entry in entries(os.path.dirname(path))) < status.st_nlink
