"""The helper files that fixes have offered to create."""

from __future__ import annotations

import os
from collections.abc import Callable

from pygls.exceptions import JsonRpcInvalidParams

from spawnlint.fix.writing import write_atomically
from spawnlint.model import Finding


class HelperOffers:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._texts: dict[str, str] = {}  # by path
        self._warned_of: set[str] = set()

    def vetted(self, finding: Finding) -> Finding:
        """Notes the helper that its fix creates, or drops a fix that would create a second one."""
        if not (finding.fix and (helper := finding.fix.new_file)):
            return finding
        folder = os.path.dirname(helper.path)
        if unsaved := next((path for path in self._unsaved() if os.path.dirname(path) == folder), None):
            if unsaved not in self._warned_of:
                self._warned_of.add(unsaved)
                self._warn(f"save {unsaved}: it is still empty, and further fixes need it")
            return finding._replace(fix=None)
        self._texts[helper.path] = helper.text
        return finding

    def create(self, path: str) -> None:
        """For editors whose edits cannot create a file."""
        if path not in self._texts:
            raise JsonRpcInvalidParams(f"no fix has offered to create {path}")
        if os.path.lexists(path):
            raise JsonRpcInvalidParams(f"{path} already exists")
        write_atomically(path, self._texts[path].encode())

    def fill_unsaved(self) -> None:
        """Fixing on save writes the import and leaves the helper unsaved, which would break the program."""
        for path in self._unsaved():
            write_atomically(path, self._texts[path].encode())

    def _unsaved(self) -> list[str]:
        """Editors create a file empty, and keep its text in a buffer."""
        return [path for path in self._texts if os.path.isfile(path) and not os.path.getsize(path)]
