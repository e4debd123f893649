"""Whether git tracks a path. To git, a file that was added in spite of `.gitignore` is not ignored."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property

from stringzilla import find

from spawnlint.project.git import tracked_yet_ignored
from spawnlint.project.reading import names_in, read_or_none

_MOST_SEARCHES = 200


class Tracked:
    """Running git costs a third of a short run, so the index is searched directly where that is simple."""

    def __init__(self, repository: str | None) -> None:
        self._top = os.path.join(repository or "", "")
        self._paths: set[str] = set()  # files, and the folders above them
        self._is_complete = repository is None
        self._listed_folders = tuple[str, ...]()
        self._searches = 0

    def has(self, ignored: str, is_folder: bool) -> bool:
        """Whether an ignored file is tracked, or an ignored folder holds one that is."""
        if not (self._is_complete or ignored.startswith(self._listed_folders)):
            for path in self._files_at(ignored, is_folder):
                while path not in self._paths:
                    self._paths.add(path)
                    path = os.path.dirname(path)
        return ignored in self._paths

    def _files_at(self, path: str, is_folder: bool) -> Iterator[str]:
        self._searches += 1
        name = os.fsencode(path[len(self._top) :].replace(os.sep, "/"))
        # macOS may spell a name that is not ASCII in another way.
        if not (index := self._plain_index) or self._searches > _MOST_SEARCHES or not name.isascii():
            self._is_complete = True
            yield from tracked_yet_ignored(self._top)
            return
        if is_folder:
            self._listed_folders += (path + os.sep,)
        at, name = 0, name + (b"/" if is_folder else b"\0")
        while (at := find(index, name, at + 1)) >= 0:
            # The twelve bits before an entry's path hold its length.
            if int.from_bytes(index[at - 2 : at]) & 0xFFF == (end := index.find(0, at)) - at:
                yield self._top + os.fsdecode(index[at:end]).replace("/", os.sep)

    @cached_property
    def _plain_index(self) -> bytes | None:
        """None unless it is of version 2, and in one piece."""
        home = os.path.join(self._top, ".git")
        index = read_or_none(os.path.join(home, "index")) or b""
        is_split = any(name.startswith("sharedindex.") for name in names_in(home))
        return index if index.startswith(b"DIRC\0\0\0\2") and not is_split else None
