"""Telling from its bytes where a file may spawn. The names that it looks for come from the catalog.

All of this is a shortcut: with `Settings.shortcuts` off none of it applies, and the findings are the same.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stringzilla import contains

from spawnlint.catalog.helper import HELPER_MARK, HELPER_READY_MADE
from spawnlint.check.prefilter import javascript, python

if TYPE_CHECKING:
    from spawnlint.settings import Settings

_READY_MADE = {language: name.encode() for language, (name, _) in HELPER_READY_MADE.items()}


def language_of(kind: str) -> str:
    return "python" if kind in ("python", "notebook") else "javascript"


def may_spawn(kind: str, data: bytes, settings: Settings, skips_plain_calls: bool) -> bool:
    """Whether a file may reach a spawn function by itself, without the project's other files."""
    if kind == "python":
        is_named = python.may_spawn(data, skips_plain_calls)
    else:
        is_named = python.notebook_may_spawn(data) if kind == "notebook" else javascript.may_spawn(data)
    return (
        is_named
        or HELPER_MARK in data[:1000]
        or contains(data, _READY_MADE[language_of(kind)])
        or any(contains(data, name.rpartition(".")[2].encode()) for name, _ in settings.wrappers)
    )


def module_mentions(language: str, code: bytes, module: str, skips_plain_calls: bool) -> Iterator[int]:
    """Where a module's name may lead to a spawn."""
    return (
        python.mentions(code, module, skips_plain_calls)
        if language == "python"
        else javascript.mentions(code, module)
    )
