"""Whether git tracks a path. To git, a file that was added in spite of `.gitignore` is not ignored."""

from __future__ import annotations

import os
from functools import cached_property

from stringzilla import find

from spawnlint.project.disk import names_in, read_or_none
from spawnlint.project.git import tracked_yet_ignored

_MOST_SEARCHES = 200


class Tracked:
    def __init__(self, repository: str | None) -> None:
        self._repository = repository or ""
        self._searches = 0
        self._paths: set[str] | None = None if repository else set()

    def has(self, ignored: str, is_folder: bool) -> bool:
        """Whether an ignored file is tracked, or an ignored folder holds one that is."""
        if self._paths is None:
            if not self._may_be_in_index(ignored, is_folder):
                return False
            self._paths = set()
            for path in tracked_yet_ignored(self._repository):
                while path not in self._paths:
                    self._paths.add(path)
                    path = os.path.dirname(path)
        return ignored in self._paths

    def _may_be_in_index(self, path: str, is_folder: bool) -> bool:
        """Running git costs a third of a short run, and the usual index spells out each path."""
        self._searches += 1
        name = os.fsencode(path[len(os.path.join(self._repository, "")) :].replace(os.sep, "/"))
        # macOS may spell a name that is not ASCII in another way.
        if not (index := self._plain_index) or self._searches > _MOST_SEARCHES or not name.isascii():
            return True
        at, name = 0, name + (b"/" if is_folder else b"\0")
        while (at := find(index, name, at + 1)) >= 0:
            # The twelve bits before an entry's path hold its length.
            if int.from_bytes(index[at - 2 : at]) & 0xFFF == index.find(0, at) - at:
                return True
        return False

    @cached_property
    def _plain_index(self) -> bytes | None:
        """None unless it is of version 2, and in one piece."""
        home = os.path.join(self._repository, ".git")
        index = read_or_none(os.path.join(home, "index")) or b""
        is_split = any(name.startswith("sharedindex.") for name in names_in(home))
        return index if index.startswith(b"DIRC\0\0\0\2") and not is_split else None
