"""Names in `wrappers` that no file has, which are most likely mistyped."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from spawnlint.project.project import Project
from spawnlint.project.reading import read_or_none
from spawnlint.project.walk import walk
from spawnlint.syntax.words import offsets_of


def unused_wrappers(project: Project, folders: Sequence[str]) -> dict[str, str]:
    """Each such name with its config file. Only a config whose whole tree is in `folders` is judged."""
    tops = tuple(os.path.join(folder, "") for folder in folders)
    unused = {name: config for name, config in project.wrapper_origins.items() if config.startswith(tops)}
    for path, _ in (job for folder in folders if unused for job in walk(folder, project, lambda *_: None)):
        # A relative import leaves out the part of the module's name that the file's own path supplies.
        text = os.fsencode(path) + b" " + (read_or_none(path) or b"")
        unused = {name: config for name, config in unused.items() if not _has_every_word(text, name)}
        if not unused:
            break
    return unused


def _has_every_word(text: bytes, name: str) -> bool:
    return all(offsets_of(text, word.encode()) for word in re.findall(r"[\w$]+", name))
