"""Leaving out the findings that a baseline records."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.model import Finding
    from spawnlint.project.baseline import Baseline


def load_baseline(path: str) -> Baseline:
    """The same object for as long as the file is unchanged."""
    try:
        status = os.stat(path)
    except OSError:
        return _load(path, None)  # which names the cause
    return _load(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=8)
def _load(path: str, version: object) -> Baseline:
    from spawnlint.project.baseline import Baseline

    return Baseline(path)


def not_yet_known(findings: list[Finding], baseline_of: Callable[[str], str | None]) -> list[Finding]:
    """`baseline_of` gives the path of the baseline, if any, that applies to a file."""
    groups: dict[str | None, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(baseline_of(finding.path), []).append(finding)
    return [
        finding
        for path, group in groups.items()
        for finding in (load_baseline(path).new_among(group) if path else group)
    ]
