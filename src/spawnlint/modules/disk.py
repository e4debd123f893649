"""The files that a run reads. A `Disk` takes them to stand still, until it is asked what has changed."""

from __future__ import annotations

import os
import stat
import zlib
from collections.abc import Iterator, Mapping

from spawnlint.modules.stamps import MISSING, UNSETTLED, has_changed, stamp_from, stamp_of
from spawnlint.source.kinds import KINDS

LARGEST_FILE = 32 << 20
FILE, FOLDER, LINK = 1, 2, 4  # bits; a link also has the bit of what it leads to
_MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "setup.cfg", "spawnlint.toml")
_RESOLVED_ENDINGS = (*KINDS, "package.json", "config.json", "workspace.yaml", "lerna.json", "pyproject.toml")
_TOOL_FOLDERS = ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache")  # these come and go
_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
# What decides how imports resolve: by the name of the method that read it and its path, a stamp and a digest.
Layout = dict[tuple[str, str], tuple[int, object]]


class Disk:
    def __init__(self, buffers: Mapping[str, bytes] | None = None) -> None:
        self.buffers = dict(buffers or {})  # by path: text that stands in for what is saved
        self.stamps: dict[str, int] = {}  # of each file, from when it was first read
        self.layout: Layout = {}
        self._forget()

    def _forget(self) -> None:
        self._last: tuple[str, bytes] = "", b""  # a file is often read twice in a row
        self._listings: dict[str, dict[str, int]] = {}
        self._roots: dict[str, str | None] = {}
        self._real_folders: dict[str, str] = {}

    def load(self, path: str, most: int = LARGEST_FILE + 1) -> bytes:
        """The first `most` bytes of a regular file."""
        if path in self.buffers:
            return self.buffers[path]
        if path == self._last[0]:
            return self._last[1]
        stamp = MISSING
        try:
            # Much of the time of a run goes here, and `open()` costs half as much again as these calls.
            descriptor = os.open(path, _FLAGS)
            try:
                status = os.fstat(descriptor)
                stamp = stamp_from(status, path)
                data = os.read(descriptor, min(status.st_size, most)) if stat.S_ISREG(status.st_mode) else b""
            finally:
                os.close(descriptor)
        finally:
            if self.stamps.setdefault(path, stamp) != stamp:
                self.stamps[path] = UNSETTLED
        self._last = (path, data) if len(data) < most else self._last
        return data

    def read(self, path: str) -> bytes | None:
        """None for a file that cannot be read, or is above the limit."""
        try:
            data = self.load(path)
        except (OSError, ValueError):
            return None
        return data if len(data) <= LARGEST_FILE else None

    def manifest(self, path: str) -> bytes | None:
        """`read`, for a file that decides how imports resolve."""
        data = self.read(path)
        self.layout["manifest", path] = self.stamps.pop(path, UNSETTLED), data and zlib.crc32(data)
        self._last = "", b""
        return data

    def entries(self, folder: str) -> dict[str, int]:
        """Of the names in a folder, those that an import could lead to or depend on."""
        if (entries := self._listings.get(folder)) is None:
            stamp = stamp_of(folder)
            entries = self._listings[folder] = _list(folder)
            links = [os.path.realpath(os.path.join(folder, name)) for name in entries if entries[name] & LINK]
            folders = [name for name in entries if entries[name] & FOLDER]
            text = "/".join([self._real_folder(folder), *sorted(entries), *sorted(folders), *sorted(links)])
            self.layout["entries", folder] = stamp, zlib.crc32(os.fsencode(text))
        return entries

    def root_of(self, folder: str) -> str | None:
        """The top of the project: that of the git repository or, without one, the outermost manifest."""
        if folder not in self._roots:
            stamp, parent = stamp_of(folder), os.path.dirname(folder)
            root = folder if os.access(f"{folder}{os.sep}.git", os.F_OK) else None
            root = root or (self.root_of(parent) if parent != folder else None)
            if not root and any(os.path.lexists(os.path.join(folder, name)) for name in _MANIFESTS):
                root = folder
            self._roots[folder], self.layout["root_of", folder] = root, (stamp, root)
        return self._roots[folder]

    def folders_above(self, folder: str) -> Iterator[str]:
        """A folder, and those above it up to the top of its project."""
        root = self.root_of(folder)
        yield folder
        while root and folder != root:
            yield (folder := os.path.dirname(folder))

    def own_file(self, path: str, importing_folder: str) -> str | None:
        """`path` without its links, unless it is outside the importer's project, or installed."""
        folder, _, name = path.rpartition(os.sep)
        root = self.root_of(importing_folder) or os.path.commonpath([folder, importing_folder])
        is_link = self.entries(folder).get(name, 0) & LINK
        real = os.path.realpath(path) if is_link else self._real_folder(folder) + os.sep + name
        below = real.removeprefix(self._real_folder(root).rstrip(os.sep) + os.sep)
        return None if below == real or "node_modules" in below else root.rstrip(os.sep) + os.sep + below

    def _real_folder(self, folder: str) -> str:
        if folder not in self._real_folders:
            parent, name = os.path.split(folder)
            is_plain = name and not os.path.islink(folder)
            self._real_folders[folder] = (
                os.path.join(self._real_folder(parent), name) if is_plain else os.path.realpath(folder)
            )
        return self._real_folders[folder]

    def changed_files(self) -> set[str]:
        """Those that are not as they were read. They count as unread from now on."""
        changed = {path for path, stamp in self.stamps.items() if has_changed(path, stamp)}
        for path in changed:
            del self.stamps[path]
        self._last = "", b""
        return changed

    def has_layout_changed(self) -> bool:
        """Whether an import may resolve otherwise than it did."""
        stale = {key: digest for key, (stamp, digest) in self.layout.items() if has_changed(key[1], stamp)}
        if stale:
            self._forget()
        for method, path in stale:
            {"manifest": self.manifest, "entries": self.entries, "root_of": self.root_of}[method](path)
        return any(self.layout[key][1] != digest for key, digest in stale.items())


def is_inside(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _list(folder: str) -> dict[str, int]:
    try:
        with os.scandir(folder) as listing:
            kinds = {entry.name: _kind(entry) for entry in listing}
    except (OSError, ValueError):
        return {}
    return {
        name: kind
        for name, kind in kinds.items()
        if (name not in _TOOL_FOLDERS if kind & FOLDER else name.endswith(_RESOLVED_ENDINGS))
    }


def _kind(entry: os.DirEntry[str]) -> int:
    if entry.is_symlink():
        return LINK | FILE * os.path.isfile(entry.path) | FOLDER * os.path.isdir(entry.path)
    return FILE if entry.is_file() else FOLDER * entry.is_dir()
