"""Checking one file from its bytes: the cheap tests first, and the engine only where they cannot clear it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.check.outcome import Outcome, Skipped
from spawnlint.check.surroundings import SURROUNDINGS, Surroundings
from spawnlint.check.workspace import Workspace
from spawnlint.modules.disk import LARGEST_FILE as LARGEST_FILE
from spawnlint.source.decode import Undecodable, is_wide, load
from spawnlint.source.kinds import HEAD_SIZE, KINDS, kind_of
from spawnlint.source.noqa import silences_flake8

if TYPE_CHECKING:
    from spawnlint.model import Finding
    from spawnlint.settings import Settings

_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")  # types alone, with no code to run


def check_file(path: str, settings: Settings, workspace: Workspace | None = None) -> list[Finding]:
    """The findings in a regular file, by its absolute path."""
    outcome = check_or_skip(path, settings, workspace or Workspace())
    return [] if isinstance(outcome, Skipped) else outcome


def check_or_skip(
    path: str, settings: Settings, workspace: Workspace, surroundings: Surroundings = SURROUNDINGS
) -> Outcome:
    needs_text = not settings.shortcuts or "SPW002" in settings.codes
    if path.endswith(_DECLARATIONS) and not needs_text:
        return []
    kind = KINDS.get(path[path.rfind(".") :])
    try:
        if not kind and not (kind := kind_of(path, workspace.disk.load(path, HEAD_SIZE))):
            return []
        if workspace.imports_with(settings).is_plainly_clean(path, kind) and not needs_text:
            return []
        raw = workspace.disk.load(path)
        if settings.skips_generated and surroundings.text_shows_generated(path, raw):
            return Skipped.GENERATED
        if (
            kind == "python"
            and silences_flake8(raw)
            and workspace.may_hold_finding(path, kind, raw, settings)
        ):
            return Skipped.SILENCED
        return check_bytes(path, kind, raw, settings, workspace=workspace, surroundings=surroundings)
    except OSError as error:
        return unanalysed(path, f"the file cannot be read ({error.strerror})", settings) if kind else []
    except Exception as error:  # a fault of ours must neither stop the other files nor pass this one
        reporting = settings._replace(codes=settings.codes | {"SPW001"})
        return unanalysed(path, f"spawnlint failed on this file ({error!r})", reporting)


def check_bytes(
    path: str,
    kind: str,
    raw: bytes,
    settings: Settings,
    *,
    on_disk: bool = True,
    workspace: Workspace | None = None,
    surroundings: Surroundings = SURROUNDINGS,
) -> list[Finding]:
    if len(raw) > LARGEST_FILE:
        return unanalysed(path, f"the file is above the limit of {LARGEST_FILE >> 20} MiB", settings)
    workspace = workspace or Workspace()
    if not workspace.may_hold_finding(path, kind, raw.replace(b"\0", b"") if is_wide(raw) else raw, settings):
        return []
    from spawnlint.check.engine import analyse

    try:
        return analyse(load(path, kind, raw, on_disk=on_disk), settings, workspace, surroundings=surroundings)
    except Undecodable as error:
        return unanalysed(path, str(error), settings)


def unanalysed(path: str, cause: str, settings: Settings) -> list[Finding]:
    from spawnlint.check.findings import unanalysed_file

    return unanalysed_file(path, cause, settings)
