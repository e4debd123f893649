"""Whether a helper goes wherever its importer does: into git, an image or a build folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from spawnlint.fixing import disk
from spawnlint.project.globs import from_gitignore

_COPY = r"(?m)(?:^\s*(?:COPY|ADD)|\bcp) ([^;&|\n]*)"


def travels_with(helper: str, path: str, root: str, scripts: str = "") -> bool:
    """`scripts` are shell commands that run in `root`."""
    if not os.path.exists(helper) and _git_ignores(helper) and not _git_ignores(path):
        return False
    recipes = [(root, scripts)] + [
        (folder, disk.read(os.path.join(folder, name)).decode(errors="replace"))
        for folder in disk.upward(os.path.dirname(path), root)
        for name in ("Dockerfile", "Containerfile")
    ]
    for folder, recipe in recipes:
        copied = list(_copied_by(recipe))
        has_file, has_helper = (
            any(covers(glob, disk.steps(folder, file)) for glob in copied) for file in (path, helper)
        )
        if has_file and not has_helper:
            return False
    return True


def covers(glob: str, steps: list[str]) -> bool:
    """Whether a glob, anchored at the first step, matches a path or a folder on the way to it."""
    if choice := re.search(r"\{([^{}]*)\}", glob):
        before, after = glob[: choice.start()], glob[choice.end() :]
        return any(covers(before + each + after, steps) for each in choice[1].split(","))
    first, _, rest = glob.partition("/")
    if steps[:1] == [os.pardir]:
        return False
    if first in ("", "."):
        return not rest or covers(rest, steps)
    if first == "**":
        return any(covers(rest, steps[skipped:]) for skipped in range(len(steps)))
    return bool(steps) and fnmatchcase(steps[0], first) and covers(rest, steps[1:])


def is_ignored(path: str, folders: Iterable[str], listing: str) -> bool:
    """Whether a file named `listing`, such as `.gitignore`, in one of `folders` leaves `path` out."""
    listings = [(folder, os.path.join(folder, listing)) for folder in folders]
    found = (from_gitignore(folder, file) for folder, file in listings if os.path.isfile(file))
    return any(globs.covers(path) for globs in found if globs)


def _git_ignores(path: str) -> bool:
    folder = os.path.dirname(path)
    return is_ignored(path, disk.upward(folder, disk.nearest(folder, ".git") or folder), ".gitignore")


def _copied_by(recipe: str) -> Iterator[str]:
    for arguments in re.findall(_COPY, recipe.replace("\\\n", " ")):
        words = re.findall(r"""[^\s"'\[\]]+""", arguments.replace('",', " "))
        yield from [word for word in words if not word.startswith("-")][:-1]
