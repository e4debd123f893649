"""All that a check asks of the disk for the sake of fixes, in one object that a cache can watch."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from spawnlint.project.disk import read_or_none
from spawnlint.project.git import repository_of

if TYPE_CHECKING:
    from spawnlint.source.text import Source


class Disk:
    def stream_need(self, folder: str, scripts: Iterable[str]) -> str | None:
        """Why one of the scripts needs a stream. Each is sought from `folder` up to the repository's top."""
        from spawnlint.catalog.streams import stream_need_in

        top = repository_of(folder) or os.getcwd()
        for script in scripts:
            above = folder
            while (text := read_or_none(os.path.join(above, script))) is None and len(above) > len(top):
                above = os.path.dirname(above)
            if text and (word := stream_need_in(text.decode(errors="replace"))):
                return f"{script} needs a stream for `{word}`"
        return None

    def is_generated(self, source: Source) -> bool:
        from spawnlint.project.generated import is_generated

        return is_generated(source.path, source.data)

    def leaves_project(self, path: str) -> bool:
        """Whether writing to `path` would follow a link out of the repository, or the working directory."""
        real, working = os.path.realpath(path), os.getcwd()
        if real == path:
            return False
        start = working if path.startswith(os.path.join(working, "")) else os.path.dirname(path)
        return not real.startswith(os.path.join(os.path.realpath(repository_of(start) or start), ""))


DISK = Disk()
