"""Telling from its bytes where a file may have a finding. Nearly every file stops here.

All of this is a shortcut: with `Settings.shortcuts` off none of it applies, and the findings are the same.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stringzilla import contains

from spawnlint.check.prefilter import javascript, python

if TYPE_CHECKING:
    from spawnlint.settings import Settings


def may_hold_finding(kind: str, data: bytes, settings: Settings) -> bool:
    """`kind` is a language, or a kind of file."""
    if kind == "python":
        may_spawn = python.may_spawn(data, settings)
    else:
        may_spawn = python.notebook_may_spawn(data) if kind == "notebook" else javascript.may_spawn(data)
    if may_spawn:
        return True
    if settings.wrappers and any(
        contains(data, name.rpartition(".")[2].encode()) for name, _ in settings.wrappers
    ):
        return True
    return not settings.shortcuts or ("SPW002" in settings.codes and contains(data, b"spawnlint:"))


def module_mentions(language: str, code: bytes, module: str, settings: Settings) -> Iterator[int]:
    """Where a module's name may lead to a finding."""
    return (
        python.mentions(code, module, settings) if language == "python" else javascript.mentions(code, module)
    )
