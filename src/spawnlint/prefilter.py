"""Telling from its bytes that a file cannot hold a finding. Nearly every file stops here."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from stringzilla import contains

if TYPE_CHECKING:
    from spawnlint.model import Settings


def may_hold_finding(language: str, data: bytes, settings: Settings) -> bool:
    if _python_may_spawn(data) if language == "python" else _javascript_may_spawn(data):
        return True
    if settings.wrappers and any(
        contains(data, name.rpartition(".")[2].encode()) for name, _ in settings.wrappers
    ):
        return True
    return not settings.shortcuts or ("SPW002" in settings.codes and contains(data, b"spawnlint:"))


def _python_may_spawn(data: bytes) -> bool:
    if contains(data, b"subprocess") or contains(data, b"popen") or contains(data, b"run_with_input_file"):
        return True
    if not contains(data, b"system"):
        return False
    is_member = contains(data, b".system") and re.search(rb"\.system\b", data)
    return bool(
        is_member
        or contains(data, b"from os ")
        or (contains(data, b"getattr") and re.search(rb"system['\"]", data))
    )


def _javascript_may_spawn(data: bytes) -> bool:
    # One pass for a shared stem spares most files the passes for the whole names.
    return (
        contains(data, b"child_process")
        or (contains(data, b"spawn") and any(contains(data, name) for name in _SPAWN_NAMES))
        or (contains(data, b"exec") and any(contains(data, name) for name in _EXEC_NAMES))
        or contains(data, b".killed")
    )


_SPAWN_NAMES = (b"spawnSync", b"cross-spawn", b"spawnWithInputFile")
_EXEC_NAMES = (b"execSync", b"execFileSync", b"execa")
