"""From the paths on the command line to the files to check."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from spawnlint.cli.console import complain
from spawnlint.project.git import Changes
from spawnlint.project.walk import Job, jobs_for, walk
from spawnlint.source.kinds import HEAD_SIZE, KINDS, kind_of

if TYPE_CHECKING:
    from argparse import Namespace

    from spawnlint.model import Finding
    from spawnlint.project.project import Project


class Targets:
    def __init__(self, arguments: Namespace, project: Project) -> None:
        self._project, self._forces_exclude = project, arguments.force_exclude
        self._named: list[str] = (
            [arguments.stdin_filename] if arguments.stdin_filename else arguments.paths or ["."]
        )
        revision = arguments.changed_since
        self._changes = None if revision is None else Changes(revision, os.getcwd())
        self._on_generated = None if arguments.include_generated else self._note_generated
        self.has_failed = False  # a named path could not be read; the others are still checked
        self.unreadable_folders: list[Finding] = []
        self.generated: set[str] = set()  # skipped without being read
        self._notes_helpers = arguments.fix or arguments.diff
        self.with_helper: list[str] = []  # in a run that fixes: the files that have a helper configured
        self.folders: list[str] = []  # those that were named

    def __iter__(self) -> Iterator[Job]:
        files = [path for name in self._named if (path := self._sorted_out(name))]
        jobs = chain(
            jobs_for(files, self._project, self._on_generated if self._forces_exclude else None),
            *(walk(folder, self._project, self._note, self._on_generated) for folder in self.folders),
        )
        unique = _without_repeats(jobs) if len(self._named) > 1 else jobs
        wanted = (
            unique if (changes := self._changes) is None else (job for job in unique if job[0] in changes)
        )
        return map(self._note_helper, wanted) if self._notes_helpers else wanted

    def covers(self, path: str) -> bool:
        """Whether a file was named, or is below a folder that was."""
        return os.path.join(os.path.realpath(path), "").startswith(self._real_prefixes)

    @cached_property
    def _real_prefixes(self) -> tuple[str, ...]:
        return tuple(os.path.join(os.path.realpath(name), "") for name in self._named)

    def _note_helper(self, job: Job) -> Job:
        if job[1].python_helper or job[1].javascript_helper:
            self.with_helper.append(job[0])
        return job

    def _sorted_out(self, name: str) -> str | None:
        """The path of a file to check. A folder is noted for the walk."""
        path = os.path.abspath(name)
        try:
            mode = os.stat(name).st_mode
            if self._forces_exclude and self._project.is_excluded(path, os.getcwd()):
                return None
            if stat.S_ISDIR(mode):
                os.scandir(path).close()
                self.folders.append(path)
            elif not stat.S_ISREG(mode):
                raise OSError(0, "not a regular file")
            elif self._is_source(name):
                return path
        except OSError as error:
            complain(f"{name}: {error.strerror}")
            self.has_failed = True
        return None

    def _note_generated(self, path: str) -> None:
        if self._changes is None or path in self._changes:
            self.generated.add(path)

    def _is_source(self, name: str) -> bool:
        with open(name, "rb", buffering=0) as file:
            if kind_of(name, file.read(HEAD_SIZE)):
                return True
        if not self._forces_exclude:  # pre-commit names every file that might be a script
            complain(
                f"{name}: skipped: no `#!` line for Python or JavaScript, and none of {' '.join(KINDS)}",
                "warning",
            )
        return False

    def _note(self, folder: str, error: OSError) -> None:
        from spawnlint.check.files import unanalysed

        cause = f"the folder cannot be read ({error.strerror})"
        self.unreadable_folders += unanalysed(folder, cause, self._project.settings_for(folder))


def _without_repeats(jobs: Iterator[Job]) -> Iterator[Job]:
    seen = set()
    for job in jobs:
        if job[0] not in seen:
            seen.add(job[0])
            yield job
