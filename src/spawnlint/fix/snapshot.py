"""A stretch of work in which the disk is taken to stand still. Outside one, nothing is remembered."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import TypeVar, cast

_Question = TypeVar("_Question", bound=Callable[..., object])
_MOST_ANSWERS = 256  # to each question; the files of a folder come together


class Snapshot:
    """`planned` has the text of files that are to be seen as if they had been written."""

    current: Snapshot | None = None

    def __init__(self, planned: Mapping[str, str] | None = None) -> None:
        self.planned = planned or {}
        self.memories: dict[Callable[..., object], Callable[..., object]] = {}

    def __enter__(self) -> None:
        self._outer = Snapshot.current
        Snapshot.current = self._outer or self

    def __exit__(self, *_: object) -> None:
        Snapshot.current = self._outer


def planned_files() -> Mapping[str, str]:
    return Snapshot.current.planned if Snapshot.current else {}


def remembered(question: _Question) -> _Question:
    """Within a snapshot, callers share the answer, so they must not change it."""

    def ask(*about: Hashable) -> object:
        if not (snapshot := Snapshot.current):
            return question(*about)
        if question not in snapshot.memories:
            snapshot.memories[question] = lru_cache(_MOST_ANSWERS)(question)
        return snapshot.memories[question](*about)

    return cast(_Question, ask)
