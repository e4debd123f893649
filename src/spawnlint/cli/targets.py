"""From the paths on the command line to the files to check."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.check.files import unanalysed
from spawnlint.cli.console import complain
from spawnlint.project.git import changed_since
from spawnlint.project.walk import Job, walk
from spawnlint.source.kinds import HEAD_SIZE, KINDS, kind_of

if TYPE_CHECKING:
    from argparse import Namespace

    from spawnlint.model import Finding
    from spawnlint.project.project import Project


class Targets:
    def __init__(self, arguments: Namespace, project: Project) -> None:
        self._project, self._forces_exclude = project, arguments.force_exclude
        self._named: list[str] = arguments.paths or ["."]
        revision = arguments.changed_since
        self._changed = None if revision is None else changed_since(revision, os.getcwd())
        self.has_failed = False  # a named path could not be read; the others are still checked
        self.unreadable_folders: list[Finding] = []

    def __iter__(self) -> Iterator[Job]:
        jobs: Iterator[Job] = (job for name in self._named for job in self._below(name))
        if len(self._named) > 1:
            jobs = _without_repeats(jobs)
        return jobs if self._changed is None else (job for job in jobs if job[0] in (self._changed or ()))

    def _below(self, name: str) -> Iterator[Job]:
        path, project = os.path.abspath(name), self._project
        try:
            mode = os.stat(name).st_mode
            if self._forces_exclude and project.is_excluded(path, os.getcwd()):
                return
            if stat.S_ISDIR(mode):
                os.scandir(path).close()
            elif not stat.S_ISREG(mode):
                raise OSError(0, "not a regular file")
            elif not self._is_source(name):
                return
        except OSError as error:
            complain(f"{name}: {error.strerror}")
            self.has_failed = True
            return
        yield from (
            walk(path, project, self._note) if stat.S_ISDIR(mode) else [(path, project.settings_for(path))]
        )

    def _is_source(self, name: str) -> bool:
        with open(name, "rb", buffering=0) as file:
            if kind_of(name, file.read(HEAD_SIZE)):
                return True
        if not self._forces_exclude:  # pre-commit names every file that might be a script
            complain(
                f"{name}: skipped: it has no `#!` line for Python or Node, and none of {' '.join(KINDS)}",
                "warning",
            )
        return False

    def _note(self, folder: str, error: OSError) -> None:
        cause = f"the folder cannot be read ({error.strerror})"
        self.unreadable_folders += unanalysed(folder, cause, self._project.settings_for(folder))


def _without_repeats(jobs: Iterator[Job]) -> Iterator[Job]:
    seen = set()
    for job in jobs:
        if job[0] not in seen:
            seen.add(job[0])
            yield job
