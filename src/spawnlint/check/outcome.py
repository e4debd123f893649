"""What comes of checking one file."""

from enum import Enum
from typing import NamedTuple

from spawnlint.model import Finding


class Skipped(Enum):
    """Why a file was read but not checked. The summary counts these."""

    GENERATED = 1
    SILENCED = 2  # it has the comment that makes flake8 skip a file


Outcome = list[Finding] | Skipped
Question = tuple[str, tuple[object, ...], object]  # a method of `Surroundings`, its arguments and its answer


class Checked(NamedTuple):
    """An outcome, with what it rests on besides the file and the summaries of its imports."""

    outcome: Outcome
    used: frozenset[str] = frozenset()  # the modules that were looked into
    questions: tuple[Question, ...] = ()


CLEAN = Checked([])
