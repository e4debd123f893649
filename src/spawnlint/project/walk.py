"""Finding the files to check below a folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from spawnlint.project.config import CONFIG_NAMES
from spawnlint.project.generated import Marks, marks_in
from spawnlint.project.git import repository_of
from spawnlint.project.globs import Globs, from_gitignore
from spawnlint.project.project import ENVIRONMENT_MARKS, NEVER_WALKED, Project
from spawnlint.project.tracked import Tracked
from spawnlint.source.kinds import KINDS

if TYPE_CHECKING:
    from spawnlint.settings import Settings

Job = tuple[str, "Settings"]
_Ignores = Sequence[Globs] | None  # nearest first; None in a folder that is ignored whole
_BOUNDARY_NAMES = frozenset({".git", *CONFIG_NAMES, *ENVIRONMENT_MARKS})


def walk(
    top: str,
    project: Project,
    on_error: Callable[[str, OSError], None],
    on_generated: Callable[[str], None] | None = None,
) -> Iterator[Job]:
    """Links to folders are not followed, and only regular files are given.

    With `on_generated`, it gets the files that are known to be generated without being read.
    """
    repository = repository_of(top)
    marks = marks_in(os.path.dirname(top), {}) if on_generated and top != repository else Marks()
    pending = [(top, project.config_in(top), _ignores_above(top, repository), Tracked(repository), marks)]
    while pending:
        folder, config, ignores, tracked, marks = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            on_error(folder, error)
            continue
        if folder is not top and not _BOUNDARY_NAMES.isdisjoint(entries):
            if any(mark in entries for mark in ENVIRONMENT_MARKS):
                continue
            config = project.own_config(folder, entries) or config
            if ".git" in entries:
                ignores, tracked = _ignores_above(folder, folder), Tracked(folder)
        if ".gitignore" in entries and ignores is not None:
            ignores = _present(from_gitignore(folder, entries[".gitignore"].path), *ignores)
        if on_generated:
            marks = marks.entering(folder, entries)
        excludes, settings_for = config.excludes, None
        for name, entry in entries.items():
            if is_folder := entry.is_dir(follow_symlinks=False):
                if name in NEVER_WALKED:
                    continue
            # A file without an extension may be a script.
            elif ("." in name and name[name.rfind(".") :].lower() not in KINDS) or not _is_file(entry):
                continue
            path = entry.path
            if excludes and any(globs.verdict(path, name, not is_folder) for globs in excludes):
                continue
            is_ignored = ignores is None or _is_ignored(ignores, path, name, not is_folder)
            if is_ignored and not tracked.has(path, is_folder):
                continue
            if is_folder:
                pending.append((path, config, None if is_ignored else ignores, tracked, marks))
            elif on_generated and (verdict := marks.verdict(path, name)) is not None:
                if verdict:
                    on_generated(path)
                else:
                    yield path, project.settings_for(path)
            else:
                settings_for = settings_for or config.settings_in(folder, skips_generated=bool(on_generated))
                yield path, settings_for(path, name)


def jobs_for(
    paths: Iterable[str], project: Project, on_generated: Callable[[str], None] | None
) -> Iterator[Job]:
    """As `walk` gives them, for files that are known by their paths."""
    known: dict[str, Marks] = {}
    for path in paths:
        folder, name = os.path.split(path)
        verdict = marks_in(folder, known).verdict(path, name) if on_generated else False
        if verdict and on_generated:
            on_generated(path)
        else:
            yield path, project.settings_for(path)._replace(skips_generated=verdict is None)


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file()
    except OSError:  # a link that leads in a circle
        return False


def _present(*ignores: Globs | None) -> Sequence[Globs]:
    return [globs for globs in ignores if globs]


def _ignores_above(top: str, repository: str | None) -> _Ignores:
    ignores, folder = [], top
    while repository and folder != repository:
        folder = os.path.dirname(folder)
        ignores.append(from_gitignore(folder, os.path.join(folder, ".gitignore")))
    local = repository and from_gitignore(repository, os.path.join(repository, ".git", "info", "exclude"))
    return _present(*ignores, local or None)


def _is_ignored(ignores: Sequence[Globs], path: str, name: str, is_file: bool) -> bool:
    for globs in ignores:
        if (verdict := globs.verdict(path, name, is_file)) is not None:
            return verdict
    return False
