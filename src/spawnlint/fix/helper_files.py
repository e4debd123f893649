"""The helper as a file: its text, finding a project's copy, and naming a new one."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator

from spawnlint.catalog.helper import is_helper
from spawnlint.fix import disk
from spawnlint.fix.disk import JAVASCRIPT_STEM, PYTHON_STEM
from spawnlint.fix.plan import HeldBack
from spawnlint.fix.snapshot import planned_files, remembered
from spawnlint.model import NewFile

_RUNTIME = os.path.join(os.path.dirname(os.path.dirname(__file__)), "runtime")
_MOST_FOLDERS = 60  # the search runs on each keystroke
_NOT_SOURCES = frozenset(
    {"node_modules", "__pycache__", "venv", "site-packages", "dist", "build", "out", "coverage", "fixtures"}
)


@remembered
def helper_text(form: str) -> str:
    """`form` is the extension of one of the helper's forms."""
    name = f"{PYTHON_STEM}.py" if form == ".py" else f"js/{JAVASCRIPT_STEM}{form.replace('.mts', '.ts')}"
    with open(os.path.join(_RUNTIME, name), encoding="utf-8") as file:
        return file.read()


@remembered
def is_helper_file(path: str) -> bool:
    return is_helper(disk.read(path, 1000))


@remembered
def missing_helper(path: str, form: str) -> NewFile | None:
    """What must be written for there to be a helper at `path`."""
    if text := planned_files().get(path):  # the file that brings it may yet be refused
        return NewFile(path, text)
    if is_helper_file(path):
        return None
    if os.path.lexists(path):
        raise HeldBack("another file is where the helper is configured to be")
    if disk.leaves_project(path):
        raise HeldBack("the helper's folder is a link that leaves the project")
    return NewFile(path, helper_text(form))


@remembered
def helper_path_in(folder: str, stem: str, extension: str) -> str:
    """The helper in `folder`, or a name for it that no import could take for someone else's file."""
    names = [name for name in disk.names(folder) if name.lower().startswith(stem)]
    taken = {
        name.lower().partition(".")[0] for name in names if not is_helper_file(os.path.join(folder, name))
    }
    free, number = stem, 1
    while free in taken:
        number += 1
        free = f"{stem}{'_' if extension == '.py' else '-'}{number}"
    return os.path.join(folder, free + extension)


def helpers_near(folder: str, root: str, stem: str, manifest: str) -> Iterator[str]:
    """Helpers from `folder` up to `root`, then in the folders below those, but for other projects."""
    for each in disk.upward(folder, root):
        yield from _helpers_in(each, stem)
    yield from _helpers_below(folder, root, stem, manifest)


@remembered
def _helpers_in(folder: str, stem: str) -> list[str]:
    paths = (os.path.join(folder, name) for name in disk.names(folder) if name.startswith(stem))
    return sorted(filter(is_helper_file, paths))


@remembered
def _helpers_below(folder: str, root: str, stem: str, manifest: str) -> list[str]:
    above = list(disk.upward(folder, root))
    found, pending = [], deque(above)
    for _ in range(len(above) + _MOST_FOLDERS):
        if not pending:
            break
        current = pending.popleft()
        if current in above or {manifest, ".git"}.isdisjoint(disk.names(current)):
            found += [] if current in above else _helpers_in(current, stem)
            pending += (below for below in _source_folders_in(current) if below not in above)
    return found


@remembered
def _source_folders_in(folder: str) -> list[str]:
    return sorted(
        entry.path
        for entry in disk.entries(folder)
        if entry.is_dir(follow_symlinks=False) and entry.name not in _NOT_SOURCES and entry.name[0] != "."
    )[:_MOST_FOLDERS]
