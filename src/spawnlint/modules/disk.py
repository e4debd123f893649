"""The files that imports lead to. One `Disk` takes them to stand still: make a new one to see changes."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Mapping

LARGEST_FILE = 32 << 20
_MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "setup.cfg", "spawnlint.toml")
_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
FILE, FOLDER, LINK = 1, 2, 4  # bits; a link also has the bit of what it leads to


class Disk:
    def __init__(self, buffers: Mapping[str, bytes] | None = None) -> None:
        self.buffers = dict(buffers or {})  # by path: text that stands in for what is saved
        self.listings: dict[str, dict[str, int]] = {}
        self.manifests: dict[str, bytes | None] = {}
        self._roots: dict[str, str | None] = {}
        self._real_folders: dict[str, str] = {}

    def read(self, path: str) -> bytes | None:
        """None for anything but a readable, regular file within the size limit."""
        if path in self.buffers:
            return self.buffers[path]
        try:
            descriptor = os.open(path, _FLAGS)
            try:
                status = os.fstat(descriptor)
                is_wanted = stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_FILE
                return os.read(descriptor, status.st_size) if is_wanted else None
            finally:
                os.close(descriptor)
        except (OSError, ValueError):
            return None

    def manifest(self, path: str) -> bytes | None:
        """`read`, for a file that decides how imports resolve."""
        if path not in self.manifests:
            self.manifests[path] = self.read(path)
        return self.manifests[path]

    def entries(self, folder: str) -> dict[str, int]:
        if (entries := self.listings.get(folder)) is None:
            entries = self.listings[folder] = list_folder(folder)
        return entries

    def root_of(self, folder: str) -> str | None:
        """The top of the project: that of the git repository or, without one, the outermost manifest."""
        if folder not in self._roots:
            parent = os.path.dirname(folder)
            if os.path.lexists(os.path.join(folder, ".git")):
                self._roots[folder] = folder
            elif parent != folder and (above := self.root_of(parent)):
                self._roots[folder] = above
            else:
                has_manifest = any(os.path.lexists(os.path.join(folder, name)) for name in _MANIFESTS)
                self._roots[folder] = folder if has_manifest else None
        return self._roots[folder]

    def folders_above(self, folder: str) -> Iterator[str]:
        """A folder, and those above it up to the top of its project."""
        root = self.root_of(folder)
        yield folder
        while root and folder != root:
            yield (folder := os.path.dirname(folder))

    def own_file(self, path: str, importing_folder: str) -> str | None:
        """`path` without its links, unless it is outside the importer's project, or installed."""
        folder, name = os.path.split(path)
        root = self.root_of(importing_folder) or os.path.commonpath([folder, importing_folder])
        is_link = self.entries(folder).get(name, 0) & LINK
        real = os.path.realpath(path) if is_link else os.path.join(self._real_folder(folder), name)
        below = real.removeprefix(os.path.join(self._real_folder(root), ""))
        return None if below == real or "node_modules" in below else os.path.join(root, below)

    def _real_folder(self, folder: str) -> str:
        if folder not in self._real_folders:
            parent, name = os.path.split(folder)
            is_plain = name and not os.path.islink(folder)
            self._real_folders[folder] = (
                os.path.join(self._real_folder(parent), name) if is_plain else os.path.realpath(folder)
            )
        return self._real_folders[folder]


def list_folder(folder: str) -> dict[str, int]:
    try:
        with os.scandir(folder) as listing:
            return {entry.name: _kind(entry) for entry in listing}
    except (OSError, ValueError):
        return {}


def _kind(entry: os.DirEntry[str]) -> int:
    if entry.is_symlink():
        return LINK | FILE * os.path.isfile(entry.path) | FOLDER * os.path.isdir(entry.path)
    return FILE if entry.is_file() else FOLDER * entry.is_dir()
