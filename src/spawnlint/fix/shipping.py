"""Whether a helper goes wherever its importer does: into git, an image or a build folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from spawnlint.fix import disk
from spawnlint.fix.snapshot import remembered
from spawnlint.project.globs import Globs, from_gitignore

_COPY = r"(?m)(?:^\s*(?:COPY|ADD)|\bcp) ([^;&|\n]*)"
_TRANSPILE = r"(?<![^\s;&|])(?:esbuild|swc|babel) (?![^;&|\n]*--bundle)([^;&|\n]*)"
_INTERPRETER = r"\b(?:node|python[\d.]*)(?: -\S*)* *"
_AS_STANDARD_INPUT = rf"{_INTERPRETER}< *([^\s;&|]+)|\bcat (\S+) *\| *{_INTERPRETER}(?:$|[;&|\n])"
_GIT_HOOKS = (
    *("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-merge-commit", "pre-push"),
    *("pre-rebase", "post-checkout", "post-merge", "post-rewrite", "pre-receive", "post-receive"),
)


def travels_with(helper: str, path: str, root: str, scripts: str = "") -> bool:
    """`scripts` are shell commands that run in `root`."""
    if not disk.exists(helper) and _git_ignores(helper) and not _git_ignores(path):
        return False
    if _is_copied_as_a_hook(path, scripts):
        return False
    recipes = [(root, scripts)] + [
        (folder, _container_recipe(folder)) for folder in disk.upward(os.path.dirname(path), root)
    ]
    for folder, recipe in recipes:
        if _names(_piped_by(recipe), folder, path):
            return False
        for globs in (_copied_by(recipe), _transpiled_by(recipe)):
            if _names(globs, folder, path) and not _names(globs, folder, helper):
                return False
    return True


def is_transpiled_singly(path: str, root: str, scripts: str) -> bool:
    """Whether a tool builds the file without bundling it, and so leaves its specifiers as they are."""
    return _names(_transpiled_by(scripts), root, path)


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
    found = (_listed_in(folder, listing) for folder in folders)
    return any(globs.covers(path) for globs in found if globs)


@remembered
def _listed_in(folder: str, listing: str) -> Globs | None:
    path = os.path.join(folder, listing)
    return from_gitignore(folder, path) if os.path.isfile(path) else None


@remembered
def _git_ignores(path: str) -> bool:
    folder = os.path.dirname(path)
    return is_ignored(path, disk.upward(folder, disk.nearest(folder, ".git") or folder), ".gitignore")


def _is_copied_as_a_hook(path: str, scripts: str) -> bool:
    """Git runs a hook from `.git/hooks`, unless it is pointed at the hook's own folder."""
    folder, name = os.path.split(path)
    if name not in _GIT_HOOKS or os.path.basename(folder) in (".husky", ".githooks"):
        return False
    config = disk.read(os.path.join(disk.nearest(folder, ".git") or folder, ".git", "config"))
    return "hookspath" not in (scripts + config.decode(errors="replace")).lower()


@remembered
def _container_recipe(folder: str) -> str:
    texts = (disk.read(os.path.join(folder, name)) for name in ("Dockerfile", "Containerfile"))
    return b"\n".join(texts).decode(errors="replace").replace("\\\n", " ").strip()


def _names(globs: list[str], folder: str, path: str) -> bool:
    return any(covers(glob, disk.steps(folder, path)) for glob in globs)


@remembered
def _copied_by(recipe: str) -> list[str]:
    return [word for each in (re.findall(_COPY, recipe) if recipe else []) for word in _operands(each)[:-1]]


@remembered
def _transpiled_by(recipe: str) -> list[str]:
    return [word for each in (re.findall(_TRANSPILE, recipe) if recipe else []) for word in _operands(each)]


@remembered
def _piped_by(recipe: str) -> list[str]:
    matches = re.findall(_AS_STANDARD_INPUT, recipe) if "<" in recipe or "cat " in recipe else []
    return [word for match in matches for word in _operands("".join(match))]


def _operands(arguments: str) -> list[str]:
    words = re.findall(r"""[^\s"'\[\]]+""", arguments.replace('",', " "))
    return [word for word in words if not word.startswith("-")]
