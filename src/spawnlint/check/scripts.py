"""The project's scripts that a command names, and whether what they import needs a stream as stdin."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cache

from spawnlint.catalog.streams import stream_need_in
from spawnlint.model import Finding
from spawnlint.modules.disk import Disk
from spawnlint.modules.graph import ImportGraph
from spawnlint.project.git import repository_of


def located(folder: str, scripts: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each script that exists, and its path. It is sought from `folder` up to the repository's top."""
    top = repository_of(folder) or os.getcwd()
    for script in scripts:
        above = folder
        while not os.path.isfile(os.path.join(above, script)) and len(above) > len(top):
            above = os.path.dirname(above)
        if os.path.isfile(path := os.path.join(above, script)):
            yield script, path


class ImportedStreamNeeds:
    """A report reads only the script itself. Before anything is edited, its imports are worth reading too."""

    def __init__(self) -> None:
        self._disk = Disk()
        self._graph, self._read = ImportGraph(self._disk), cache(self._need_and_imports)

    def reviewed(self, finding: Finding) -> Finding:
        if not (fix := finding.fix) or fix.safety != "safe":
            return finding
        paths = [path for _, path in located(os.path.dirname(finding.path), fix.scripts)]
        seen = set(paths)
        for path in paths:  # which grows
            word, imports = self._read(path)
            if word:
                risk = f"{os.path.basename(path)}, which the child imports, needs a stream for `{word}`"
                return finding._replace(fix=fix._replace(safety="unsafe", risk=risk))
            paths += [each for each in imports if each not in seen]
            seen.update(imports)
        return finding

    def _need_and_imports(self, path: str) -> tuple[str | None, tuple[str, ...]]:
        data = self._disk.read(path) or b""
        is_python = path.endswith(".py") or b"python" in data[:40]
        imports = self._graph.imported_by("python" if is_python else "javascript", path, data)
        return stream_need_in(data.decode(errors="replace")), imports
