"""Finding the files to check below a folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from spawnlint.project.generated import Marks, marks_in
from spawnlint.project.git import repository_of, tracked_yet_ignored
from spawnlint.project.globs import Globs, from_gitignore
from spawnlint.project.project import NEVER_WALKED, Project, is_environment
from spawnlint.source.kinds import KINDS

if TYPE_CHECKING:
    from spawnlint.settings import Settings

Job = tuple[str, "Settings"]


def may_be_source(name: str) -> bool:
    """A file without an extension may be a script."""
    return name[name.rfind(".") :].lower() in KINDS or "." not in name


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
    pending = [(top, project.config_in(top), _ignores_above(top, repository), marks)]
    ignored: set[str] = set()
    while pending:
        folder, config, ignores, marks = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            on_error(folder, error)
            continue
        if folder is not top:
            if is_environment(entries):
                continue
            config = project.own_config(folder, entries) or config
        if ".git" in entries:
            ignores = _present(from_gitignore(folder, os.path.join(folder, ".git", "info", "exclude")))
        if ".gitignore" in entries:
            ignores = _present(from_gitignore(folder, entries[".gitignore"].path), *ignores)
        if on_generated:
            marks = marks.entering(folder, entries)
        excludes, settings_for = config.excludes, None
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)
            if name in NEVER_WALKED if is_folder else not (may_be_source(name) and _is_file(entry)):
                continue
            path = entry.path
            if excludes and any(globs.verdict(path, name, not is_folder) for globs in excludes):
                continue
            if ignores and _is_ignored(ignores, path, name, not is_folder):
                ignored.add(path)
            elif is_folder:
                pending.append((path, config, ignores, marks))
            elif on_generated and (verdict := marks.verdict(path, name)) is not None:
                if verdict:
                    on_generated(path)
                else:
                    yield path, project.settings_for(path)
            else:
                settings_for = settings_for or config.settings_in(folder, skips_generated=bool(on_generated))
                yield path, settings_for(path, name)
    if repository and ignored:
        paths = (
            path
            for path in tracked_yet_ignored(repository, top, ignored)
            if _is_below_any(path, ignored, top)
        )
        paths = (path for path in paths if may_be_source(os.path.basename(path)) and os.path.isfile(path))
        yield from jobs_for(
            (path for path in paths if not project.is_excluded(path, top)), project, on_generated
        )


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


def _ignores_above(top: str, repository: str | None) -> Sequence[Globs]:
    """Nearest first."""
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


def _is_below_any(path: str, entries: set[str], top: str) -> bool:
    while len(path) > len(top) and path not in entries:
        path = os.path.dirname(path)
    return path in entries
