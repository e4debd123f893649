"""The folders that a `pyproject.toml` puts on Python's search path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from spawnlint.modules.disk import FOLDER, Disk

# setuptools, pytest, Hatch, maturin and uv. Loading a TOML parser would slow every run.
_KEYS = (b"where", b"package-dir", b"pythonpath", b"sources", b"python-source", b"members")
_VALUE = rb"""\n(?:%s)[ \t]*=[ \t]*(\[[^\]]*|.*)"""


def declared_roots(disk: Disk, project: str) -> Iterator[str]:
    """`where = ["lib"]` gives lib, and `members = ["packages/*"]` each package with its `src`."""
    text = "pyproject.toml" in disk.entries(project) and disk.manifest(
        os.path.join(project, "pyproject.toml")
    )
    if not text or not (keys := [key for key in _KEYS if b"\n" + key in text]):
        return
    for value in re.findall(_VALUE % b"|".join(keys), text):
        for written in value.decode(errors="replace").replace("'", '"').split('"')[1::2]:
            folders = [project]
            for part in (part for part in written.split("/") if part not in ("", ".")):
                folders = [each for folder in folders for each in _subfolders(disk, folder, part)]
            for folder in folders:
                yield from (folder, *_subfolders(disk, folder, "src"))


def _subfolders(disk: Disk, folder: str, pattern: str) -> list[str]:
    entries = disk.entries(folder)
    names = (
        [name for name in sorted(entries) if name.startswith(pattern[:-1])]
        if pattern[-1] == "*"
        else [pattern]
    )
    return [os.path.join(folder, name) for name in names if entries.get(name) == FOLDER]
