"""Applying the fixes of a run: to files, to standard input, or as a patch."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING

from spawnlint.check.files import LARGEST_FILE, check_bytes
from spawnlint.fix import diff, disk
from spawnlint.fix.helper_files import is_helper_file
from spawnlint.fix.remaining import relocated
from spawnlint.fix.settling import grouped_by_path, settled
from spawnlint.fix.snapshot import Snapshot
from spawnlint.fix.splicing import merge_fixes, splice
from spawnlint.fix.writing import write_atomically
from spawnlint.report import relative
from spawnlint.signals import uninterrupted
from spawnlint.source.decode import Undecodable, from_utf8, load
from spawnlint.source.kinds import kind_of

if TYPE_CHECKING:
    from spawnlint.model import Finding, Fix, NewFile
    from spawnlint.settings import Settings

_CHANGED = "it has changed since it was read"


class Outcome:
    def __init__(self, text: bytes) -> None:
        self.remaining: list[Finding] = []
        self.fixed = 0
        self.failures: list[str] = []
        self.diff = b""
        self.text = text  # standard input, fixed


class _Refused(Exception):
    """A file is left as it was. The message says why."""


class _Rewrite:
    """One file with its fixes spliced in and checked, but not yet written."""

    def __init__(self, path: str, before: bytes, findings: list[Finding]) -> None:
        from spawnlint.check.findings import checksum_of
        from spawnlint.fix.verify import still_parses

        if not (kind := kind_of(path, before)):
            raise _Refused(_CHANGED)
        self.path, self.kind, self.before = path, kind, before
        self.source = load(path, kind, before)
        if any(finding.checksum != checksum_of(self.source) for finding in findings):
            raise _Refused(_CHANGED)
        if self.source.encode(self.source.data) != before:
            raise _Refused("its encoding does not give back the same bytes")
        fixes = [finding.fix for finding in findings if finding.fix]
        self.helper = next((fix.new_file for fix in fixes if fix.new_file), None)
        self.edits = merge_fixes(fixes)
        data, changed = splice(self.source.data, self.edits)
        if not still_parses(self.source, from_utf8(path, kind, data), changed):
            raise _Refused("it would not parse after the fix")
        self.after = self.source.encode(data)


def apply_fixes(
    findings: list[Finding],
    settings_for: Callable[[str], Settings],
    *,
    unsafe: bool,
    write: bool,
    text: bytes | None,
) -> Outcome:
    def is_wanted(fix: Fix | None) -> bool:
        return fix is not None and (unsafe or fix.safety == "safe")

    outcome, patches = Outcome(text or b""), list[bytes]()
    helpers: dict[str, str] = {}  # the text of each that this run adds
    moved: list[tuple[str, list[Finding], _Rewrite]] = []  # what is left in the files that have changed
    for names in _by_file(settled(findings, settings_for, is_wanted) if text is None else findings):
        path, its_findings = next(iter(names.items()))
        chosen = [finding for finding in its_findings if is_wanted(finding.fix)]
        rewrite = None
        try:
            if chosen:
                planned = _Rewrite(path, _read_writable(path) if text is None else text, chosen)
                helper = _still_missing(planned.helper, helpers)
                if not write:
                    patches += _patches(planned, helper)
                elif text is None:
                    _save(planned, helper)
                else:
                    outcome.text = planned.after
                helpers |= {helper.path: helper.text} if helper else {}
                rewrite = planned
        except (_Refused, Undecodable, UnicodeError, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            outcome.failures.append(f"{relative(path)} was not fixed: {cause}")
        outcome.fixed += len(chosen) if rewrite else 0
        for name, found in names.items():
            left = [finding for finding in found if not (rewrite and is_wanted(finding.fix))]
            if rewrite and left and write:
                moved.append((name, left, rewrite))
            else:
                outcome.remaining += left
    with Snapshot():
        for name, left, done in moved:
            fresh = check_bytes(name, done.kind, done.after, settings_for(name), on_disk=text is None)
            outcome.remaining += relocated(left, fresh, done.edits)
    outcome.diff = b"".join(patches)
    return outcome


def _by_file(findings: list[Finding]) -> list[dict[str, list[Finding]]]:
    """For each file, the findings under each name that it was reached by."""
    by_path = grouped_by_path(findings)
    files: dict[Hashable, dict[str, list[Finding]]] = defaultdict(dict)
    for path in sorted(by_path):
        identity: Hashable = path
        with suppress(OSError):
            status = os.stat(path)
            identity = (status.st_dev, status.st_ino) if status.st_ino else path
        files[identity][path] = by_path[path]
    return [_agreed(names) if len(names) > 1 else names for names in files.values()]


def _agreed(names: dict[str, list[Finding]]) -> dict[str, list[Finding]]:
    """A fix that is held back under one of a file's names is held back under all."""
    reasons = {
        (each.location, each.code): each.held_back
        for found in names.values()
        for each in found
        if each.held_back
    }

    def agreed(finding: Finding) -> Finding:
        reason = reasons.get((finding.location, finding.code))
        return finding._replace(fix=None, held_back=reason) if reason else finding

    return {name: list(map(agreed, found)) for name, found in names.items()}


def _read_writable(path: str) -> bytes:
    if disk.leaves_project(path):
        raise _Refused("it is reached through a link that leaves the project")
    disk.require_writable(path)
    return _read(path)


def _read(path: str) -> bytes:
    return disk.read(path, min(os.path.getsize(path), LARGEST_FILE) + 1)


def _still_missing(helper: NewFile | None, added: dict[str, str]) -> NewFile | None:
    if not helper or added.get(helper.path) == helper.text:
        return None
    if helper.path in added:
        raise _Refused("another kind of module has taken the helper's name")
    if is_helper_file(helper.path):
        return None
    if os.path.lexists(helper.path) or disk.leaves_project(helper.path):
        raise _Refused(f"{relative(helper.path)} is in the helper's way")
    return helper


def _patches(rewrite: _Rewrite, helper: NewFile | None) -> list[bytes]:
    path = os.path.realpath(rewrite.path)  # a patch is not applied through a link
    change = diff.change(path, rewrite.source, rewrite.edits, rewrite.before, rewrite.after)
    return [diff.creation(helper), change] if helper else [change]


def _save(rewrite: _Rewrite, helper: NewFile | None) -> None:
    """The helper goes first, so that no import is ever without it."""
    with uninterrupted():
        if helper:
            write_atomically(helper.path, helper.text.encode())
        try:
            if _read(rewrite.path) != rewrite.before:
                raise _Refused(_CHANGED)
            write_atomically(rewrite.path, rewrite.after)
        except (_Refused, OSError):
            if helper:
                os.unlink(helper.path)
            raise
