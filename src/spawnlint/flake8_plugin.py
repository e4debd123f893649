"""The `SPW` plugin for flake8."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from flake8.exceptions import ExecutionError

from spawnlint import __version__
from spawnlint.check.workspace import Workspace
from spawnlint.model import SpawnlintError
from spawnlint.project.generated import is_generated
from spawnlint.project.known import not_yet_known
from spawnlint.project.project import Project
from spawnlint.report import elsewhere, printable
from spawnlint.rules import RULES
from spawnlint.source.decode import from_utf8

if TYPE_CHECKING:
    from argparse import Namespace

    from spawnlint.model import Finding


def check(
    tree: object, lines: list[str], filename: str, options: Namespace
) -> Iterator[tuple[int, int, str, None]]:
    """flake8 fills the parameters by name. Asking for `tree` makes it call this once for each file."""
    project = _project(*(options.select or ()), *(getattr(options, "extend_select", None) or ()))
    try:
        findings = _findings(project, os.path.abspath(filename), "".join(lines))
    except SpawnlintError as error:
        # flake8 prints this one kind without a traceback, and no `--select` can hide it.
        raise ExecutionError(f"spawnlint: {printable(str(error))}") from None
    for finding in findings:
        where = finding.location
        yield (
            where.line,
            where.column - 1,
            f"{finding.code} {printable(finding.message + elsewhere(finding))}",
            None,
        )


vars(check).update(name="spawnlint", version=__version__)  # flake8 before 5 crashes without them


@cache
def _project(*selected: str) -> Project:
    # To flake8 a prefix selects every code under it, so only an exact code may turn a rule on.
    return Project(extend_select=[code for code in selected if code in RULES])


_workspace = cache(Workspace)


def _findings(project: Project, path: str, text: str) -> list[Finding]:
    data, settings = text.encode(errors="replace"), project.settings_for(path)
    if not _workspace().may_hold_finding(path, "python", data, settings) or project.is_excluded(
        path, os.getcwd()
    ):
        return []
    if is_generated(path, data):
        return []
    from spawnlint.check import engine

    source = from_utf8(path, "python", data)
    findings = engine.check(source, settings, workspace=_workspace(), honours_noqa=False, with_fixes=False)
    if not (findings and project.baseline_of(path)):
        return findings
    # The baseline was written without what `noqa` silences, so none of that may use up an entry.
    recordable = (
        engine.check(source, settings, workspace=_workspace(), with_fixes=False)
        if b"noqa" in data.lower()
        else findings
    )
    new = not_yet_known(recordable, project.baseline_of)
    return [each for each in findings if each in new or each not in recordable]
