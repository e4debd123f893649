"""Checking one file from its bytes: the cheap tests first, and the engine only where they cannot clear it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from spawnlint.check.imports import Workspace
from spawnlint.modules.disk import LARGEST_FILE as LARGEST_FILE
from spawnlint.project.generated import text_shows_generated
from spawnlint.source.decode import Undecodable, is_wide, load
from spawnlint.source.kinds import HEAD_SIZE, KINDS, kind_of
from spawnlint.source.noqa import silences_flake8

if TYPE_CHECKING:
    from spawnlint.model import Finding
    from spawnlint.settings import Settings

_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")  # types alone, with no code to run
_FIRST_READ = 1 << 16
_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class Skipped(NamedTuple):
    """A file that was read but not checked. The summary counts these."""

    path: str
    is_generated: bool  # or else it says `# flake8: noqa`


def check_file(path: str, settings: Settings, workspace: Workspace | None = None) -> list[Finding]:
    """The findings in a regular file, by its absolute path."""
    outcome = check_or_skip(path, settings, workspace or Workspace())
    return [] if isinstance(outcome, Skipped) else outcome


def check_or_skip(path: str, settings: Settings, workspace: Workspace) -> list[Finding] | Skipped:
    if path.endswith(_DECLARATIONS) and settings.shortcuts and "SPW002" not in settings.codes:
        return []
    kind = KINDS.get(path[path.rfind(".") :])
    try:
        # Nearly all the time of a run goes here, and `open()` costs half as much again as these calls.
        descriptor = os.open(path, _FLAGS)
        try:
            raw = os.read(descriptor, _FIRST_READ if kind else HEAD_SIZE)
            if not kind and not (kind := kind_of(path, raw)):
                return []
            if len(raw) in (_FIRST_READ, HEAD_SIZE):
                os.lseek(descriptor, 0, os.SEEK_SET)
                with open(descriptor, "rb", closefd=False) as file:
                    raw = file.read(min(os.fstat(descriptor).st_size, LARGEST_FILE + 1))
        finally:
            os.close(descriptor)
    except OSError as error:
        return unanalysed(path, f"the file cannot be read ({error.strerror})", settings) if kind else []
    try:
        if settings.skips_generated and text_shows_generated(path, raw):
            return Skipped(path, is_generated=True)
        if (
            kind == "python"
            and silences_flake8(raw)
            and workspace.may_hold_finding(path, kind, raw, settings)
        ):
            return Skipped(path, is_generated=False)
        return check_bytes(path, kind, raw, settings, workspace=workspace)
    except Exception as error:  # a fault of ours must neither stop the other files nor pass this one
        return unanalysed(path, f"spawnlint failed on this file ({error!r})", settings)


def check_bytes(
    path: str,
    kind: str,
    raw: bytes,
    settings: Settings,
    *,
    on_disk: bool = True,
    workspace: Workspace | None = None,
) -> list[Finding]:
    if len(raw) > LARGEST_FILE:
        return unanalysed(path, f"the file is above the limit of {LARGEST_FILE >> 20} MiB", settings)
    workspace = workspace or Workspace()
    if not workspace.may_hold_finding(path, kind, raw.replace(b"\0", b"") if is_wide(raw) else raw, settings):
        return []
    from spawnlint.check.engine import check

    try:
        return check(load(path, kind, raw, on_disk=on_disk), settings, workspace=workspace)
    except Undecodable as error:
        return unanalysed(path, str(error), settings)


def unanalysed(path: str, cause: str, settings: Settings) -> list[Finding]:
    from spawnlint.check.findings import unanalysed_file

    return unanalysed_file(path, cause, settings)
