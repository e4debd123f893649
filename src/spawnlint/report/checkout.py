"""Paths as a CI service wants them: from the top of its checkout, wherever the job has moved to."""

from __future__ import annotations

import os
from pathlib import Path

from spawnlint.report import relative


def in_checkout(path: str, variable: str) -> str:
    """`variable` is the one in which the service names its checkout."""
    if top := os.environ.get(variable):
        for folder in os.path.abspath(top), os.path.realpath(top):
            if Path(path).is_relative_to(folder):
                return Path(path).relative_to(folder).as_posix()
    return relative(path)
