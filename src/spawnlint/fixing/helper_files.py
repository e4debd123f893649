"""The helper as a file: its text, finding a project's copy, and naming a new one."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator

from spawnlint.apis import is_helper
from spawnlint.fixing import disk
from spawnlint.fixing.plan import HeldBack
from spawnlint.model import NewFile

PYTHON_STEM = "_with_input_file"
JAVASCRIPT_STEM = "with-input-file"
JAVASCRIPT_EXTENSIONS = (".mjs", ".cjs", ".js", ".ts", ".mts", ".cts")
_RUNTIME = os.path.join(os.path.dirname(os.path.dirname(__file__)), "runtime")
_MOST_FOLDERS = 60  # the search runs on each keystroke
_NOT_SOURCES = frozenset(
    {"node_modules", "__pycache__", "venv", "site-packages", "dist", "build", "out", "coverage", "fixtures"}
)


def helper_text(form: str) -> str:
    """`form` is the extension of one of the helper's forms."""
    name = f"{PYTHON_STEM}.py" if form == ".py" else f"js/{JAVASCRIPT_STEM}{form.replace('.mts', '.ts')}"
    with open(os.path.join(_RUNTIME, name), encoding="utf-8") as file:
        return file.read()


def is_helper_file(path: str) -> bool:
    return is_helper(disk.read(path, 1000))


def missing_helper(path: str, form: str) -> NewFile | None:
    """What must be written for there to be a helper at `path`."""
    if is_helper_file(path):
        return None
    if os.path.lexists(path):
        raise HeldBack("another file is where the helper is configured to be")
    if disk.leaves_project(path):
        raise HeldBack("the helper's folder is a link that leaves the project")
    return NewFile(path, helper_text(form))


def helper_path_in(folder: str, stem: str, extension: str) -> str:
    """The helper in `folder`, or a name for it that no import could take for someone else's file."""
    names = [entry.name for entry in disk.entries(folder) if entry.name.lower().startswith(stem)]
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
    above = list(disk.upward(folder, root))
    pending, seen = deque(above), set(above)
    for _ in range(len(above) + _MOST_FOLDERS):
        if not pending:
            return
        current = pending.popleft()
        entries = disk.entries(current)
        if current not in above and any(entry.name in (manifest, ".git") for entry in entries):
            continue
        for entry in entries:
            if entry.name.startswith(stem) and is_helper_file(entry.path):
                yield entry.path
            elif entry.is_dir(follow_symlinks=False) and entry.path not in seen:
                if entry.name not in _NOT_SOURCES and not entry.name.startswith("."):
                    pending.append(entry.path)
