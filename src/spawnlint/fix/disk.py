"""Questions about the project around a file."""

from __future__ import annotations

import errno
import os
import stat
from collections import Counter
from collections.abc import Iterator

from spawnlint.fix.snapshot import planned_files, remembered

PYTHON_STEM = "_with_input_file"
JAVASCRIPT_STEM = "with-input-file"
_LARGEST_READ = 1 << 20
_MOST_NEIGHBOURS = 50  # read in each folder
_NEIGHBOUR_BYTES = 1 << 14


def read(path: str, size: int = _LARGEST_READ) -> bytes:
    """The start of a regular file, or nothing."""
    if text := planned_files().get(path):
        return text.encode()[:size]
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a FIFO would wait
            return b""
        with open(path, "rb", buffering=0) as file:
            return file.read(min(size, status.st_size))
    except (OSError, ValueError):
        return b""


@remembered
def entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return list(found)
    except OSError:
        return []


@remembered
def names(folder: str) -> list[str]:
    planned = [os.path.basename(path) for path in planned_files() if os.path.dirname(path) == folder]
    return [entry.name for entry in entries(folder)] + planned


@remembered
def texts_in(folder: str, endings: tuple[str, ...], starts: tuple[str, ...] = ("",)) -> list[bytes]:
    """The starts of a folder's first files. Helpers are left out, so that adding one changes nothing."""
    chosen = sorted(
        name
        for name in names(folder)
        if name.endswith(endings)
        and name.startswith(starts)
        and not name.startswith((PYTHON_STEM, JAVASCRIPT_STEM))
    )
    return [_start_of(os.path.join(folder, name)) for name in chosen[:_MOST_NEIGHBOURS]]


@remembered
def _start_of(path: str) -> bytes:
    return read(path, _NEIGHBOUR_BYTES)


@remembered
def exists(path: str) -> bool:
    return path in planned_files() or os.path.lexists(path)


def has(folder: str, *names: str) -> bool:
    return any(exists(os.path.join(folder, name)) for name in names)


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def steps(folder: str, path: str) -> list[str]:
    """The names that lead from `folder` to `path`."""
    if path == folder:
        return []
    is_below = is_inside(path, folder)  # `relpath` is slow
    return (path[len(folder) :].lstrip(os.sep) if is_below else os.path.relpath(path, folder)).split(os.sep)


def upward(folder: str, last: str | None = None) -> Iterator[str]:
    """`folder` and those above it, up to `last`."""
    yield folder
    while folder != last and folder != (folder := os.path.dirname(folder)):
        yield folder


@remembered
def nearest(folder: str, *names: str) -> str | None:
    """The closest folder, from `folder` up, that holds one of `names`."""
    return next((above for above in upward(folder) if has(above, *names)), None)


def project_root(folder: str, *manifests: str) -> str:
    if root := nearest(folder, *manifests, ".git", "spawnlint.toml"):
        return root
    working = os.getcwd()
    return working if is_inside(folder, working) and working != os.path.dirname(working) else folder


def real_path(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.realpath(path) if os.path.islink(path) else os.path.join(real_folder(folder), name)


@remembered
def real_folder(folder: str) -> str:
    return os.path.realpath(folder)


def leaves_project(path: str) -> bool:
    """Whether writing to `path` would follow a link out of the repository, or the working directory."""
    real = real_path(path)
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
    return _names_per_inode(os.path.dirname(path))[status.st_ino] < status.st_nlink


@remembered
def _names_per_inode(folder: str) -> Counter[int]:
    return Counter(entry.inode() for entry in entries(folder))
