"""Checking the text of an editor's buffer."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pygls.uris import to_fs_path

from spawnlint.check.engine import check
from spawnlint.check.files import LARGEST_FILE, check_bytes
from spawnlint.check.workspace import Workspace
from spawnlint.model import Finding, SpawnlintError
from spawnlint.project.baseline import Baseline
from spawnlint.project.config import DEFAULT
from spawnlint.project.generated import is_generated
from spawnlint.project.known import load_baseline
from spawnlint.project.project import Project
from spawnlint.settings import Settings
from spawnlint.source.decode import from_utf8
from spawnlint.source.kinds import KINDS, kind_of
from spawnlint.source.text import Source

_EXTENSIONS_BY_LANGUAGE_ID = {
    "python": ".py",
    "javascript": ".js",
    "javascriptreact": ".jsx",
    "typescript": ".ts",
    "typescriptreact": ".tsx",
    "vue": ".vue",
    "svelte": ".svelte",
    "astro": ".astro",
}
_BOM = "\ufeff"


class Buffer(NamedTuple):
    uri: str
    version: int | None
    language_id: str
    text: str
    path: str  # made up, for a buffer without a file
    top: str  # the workspace folder, or the root of the disk for a file outside all of them
    has_file: bool

    @property
    def data(self) -> bytes:
        return _as_utf8(self.text.removeprefix(_BOM))


class Policy(NamedTuple):
    """What the configuration says about one buffer."""

    settings: Settings | None  # None: excluded
    error: str | None = None  # the configuration is broken, and the settings are the defaults
    baseline: Baseline | None = None


class Checked(NamedTuple):
    buffer: Buffer
    policy: Policy
    source: Source  # what the findings' locations refer to
    findings: list[Finding]

    @property
    def has_bom(self) -> bool:
        """The editor counts it as a character, and `source` lacks it."""
        return self.buffer.text.startswith(_BOM)

    def findings_on(self, first_line: int, last_line: int) -> list[Finding]:
        return [
            finding
            for finding in self.findings
            if finding.location.line <= last_line and first_line <= finding.location.end_line
            if not finding.location.cell
        ]


def buffer_for(uri: str, version: int | None, language_id: str, text: str, folders: Iterable[str]) -> Buffer:
    tops = [os.path.normpath(path) for folder in folders if (path := to_fs_path(folder))]
    # Neovim calls a buffer without a name `file://`.
    if (path := to_fs_path(uri)) and os.path.basename(path):
        path = os.path.abspath(path)
        top = max((top for top in tops if Path(path).is_relative_to(top)), key=len, default=Path(path).anchor)
        return Buffer(uri, version, language_id, text, path, top, has_file=True)
    top = tops[0] if tops else os.getcwd()
    path = os.path.join(top, "untitled" + _EXTENSIONS_BY_LANGUAGE_ID.get(language_id, ""))
    return Buffer(uri, version, language_id, text, path, top, has_file=False)


def policy_for(buffer: Buffer, project: Project) -> Policy:
    try:
        is_excluded = buffer.has_file and project.is_excluded(buffer.path, buffer.top)
        if is_excluded:
            return Policy(None)
        baseline = project.baseline_of(buffer.path)
        return Policy(
            project.settings_for(buffer.path), baseline=load_baseline(baseline) if baseline else None
        )
    except SpawnlintError as error:
        return Policy(DEFAULT.settings, str(error))


def check_buffer(
    buffer: Buffer, policy: Policy, *, with_fixes: bool = False, workspace: Workspace | None = None
) -> Checked:
    path, data = buffer.path, buffer.data
    by_language_id = KINDS.get(_EXTENSIONS_BY_LANGUAGE_ID.get(buffer.language_id, ""))
    kind = kind_of(path, data) or by_language_id
    if kind == "notebook":  # some editors show its cells as a script
        kind = by_language_id or kind
    if not kind or not policy.settings or (buffer.has_file and is_generated(path, data)):
        return Checked(buffer, policy, Source(path, "python", data), [])
    if kind == "notebook" or len(data) > LARGEST_FILE:
        source, findings = (
            Source(path, "python", data),
            check_bytes(path, kind, data, policy.settings, workspace=workspace),
        )
    else:
        # The editor has decoded the text already, so a `coding:` line must not be applied again.
        source = from_utf8(path, kind, data, on_disk=buffer.has_file)
        findings = check(source, policy.settings, workspace=workspace, with_fixes=with_fixes)
    return Checked(
        buffer, policy, source, policy.baseline.new_among(findings) if policy.baseline else findings
    )


def _as_utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:  # half of a pair; the replacement is as wide in every position encoding
        return re.sub("[\ud800-\udfff]", "\ufffd", text).encode()
