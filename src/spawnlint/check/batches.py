"""Checking files one after another with one workspace, in this process or in a worker."""

from __future__ import annotations

import gc
import marshal
from typing import TYPE_CHECKING

from spawnlint.check.files import check_or_skip, unanalysed
from spawnlint.check.knowledge import knowledge_of
from spawnlint.check.outcome import CLEAN, Checked
from spawnlint.check.surroundings import RecordedSurroundings
from spawnlint.check.workspace import Workspace

if TYPE_CHECKING:
    from spawnlint.project.walk import Job

# A forked worker carries on with its parent's. One that is spawned starts with an empty one.
_workspace = Workspace()


def use(workspace: Workspace) -> None:
    global _workspace
    _workspace = workspace


def check_batch(jobs: list[Job]) -> list[tuple[str, Checked]]:
    results = []
    for path, settings in jobs:
        _workspace.used, surroundings = frozenset(), RecordedSurroundings()
        outcome = check_or_skip(path, settings, _workspace, surroundings)
        is_plain = not (outcome or _workspace.used or surroundings.questions)
        results.append(
            (path, CLEAN if is_plain else Checked(outcome, _workspace.used, tuple(surroundings.questions)))
        )
        # With the collector off, all that a file left is still young, and is freed in one cheap pass.
        if gc.get_count()[0] > 20_000:
            gc.collect(0)
    return results


def crashed_on(job: Job) -> list[tuple[str, Checked]]:
    return [(job[0], Checked(unanalysed(job[0], "the process that was checking this file died", job[1])))]


def what_was_learnt() -> bytes:
    return marshal.dumps((_workspace.disk.stamps, _workspace.disk.layout, knowledge_of(_workspace)))
