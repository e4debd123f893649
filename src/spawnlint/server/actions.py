"""Quick fixes, and fixing a whole buffer."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from lsprotocol import types as lsp

from spawnlint.fix.splicing import merge_fixes
from spawnlint.model import Edit, Finding, NewFile
from spawnlint.server.buffers import Checked
from spawnlint.server.client import Client
from spawnlint.server.diagnostics import diagnostic_for
from spawnlint.server.ignore_comments import silencing_edit
from spawnlint.server.positions import range_of

FIX_ALL = "source.fixAll.spawnlint"
CREATE_HELPER, EXPLAIN = "spawnlint.createHelper", "spawnlint.explain"
_MOST_FINDINGS = 10  # each costs another check, and a selection may span the whole file


def actions_for(params: lsp.CodeActionParams, checked: Checked, client: Client) -> list[lsp.CodeAction]:
    def is_wanted(kind: str) -> bool:
        only = params.context.only
        return not only or any(f"{kind}.".startswith(wanted + ".") for wanted in only)

    actions: list[lsp.CodeAction] = []
    if is_wanted(lsp.CodeActionKind.QuickFix.value):
        here = checked.findings_on(params.range.start.line + 1, params.range.end.line + 1)
        for finding in here[:_MOST_FINDINGS]:
            actions += _quick_fixes(finding, checked, client)
    # Editors run this on save, and a broken configuration may be one that excludes the file.
    if is_wanted(FIX_ALL) and not checked.policy.error:
        actions += _fix_all(checked, client)
    return actions


def _quick_fixes(finding: Finding, checked: Checked, client: Client) -> Iterator[lsp.CodeAction]:
    def quick_fix(title: str, *, is_preferred: bool = False) -> lsp.CodeAction:
        return lsp.CodeAction(title, lsp.CodeActionKind.QuickFix, diagnostics, is_preferred)

    diagnostics = [diagnostic_for(finding, checked, client)]
    if fix := finding.fix:
        is_safe = fix.safety == "safe"
        title = f"{finding.code}: {fix.title}" + ("" if is_safe else f" (unsafe: {fix.risk})")
        new_files = [fix.new_file] if fix.new_file else []
        yield _with_edits(quick_fix(title, is_preferred=is_safe), fix.edits, new_files, checked, client)
    if edit := silencing_edit(finding, checked):
        yield _with_edits(quick_fix(f"{finding.code}: Ignore on this line"), [edit], [], checked, client)
    if client.shows_documents:
        action = quick_fix(f"{finding.code}: Explain {finding.name}")
        action.command = lsp.Command(action.title, EXPLAIN, arguments=[finding.code])
        yield action


def _fix_all(checked: Checked, client: Client) -> Iterator[lsp.CodeAction]:
    fixes = [finding.fix for finding in checked.findings if finding.fix and finding.fix.safety == "safe"]
    if fixes:
        new_files = list(dict.fromkeys(fix.new_file for fix in fixes if fix.new_file))
        action = lsp.CodeAction("Apply all safe spawnlint fixes", FIX_ALL)
        yield _with_edits(action, merge_fixes(fixes), new_files, checked, client)


def _with_edits(
    action: lsp.CodeAction,
    edits: Sequence[Edit],
    new_files: Sequence[NewFile],
    checked: Checked,
    client: Client,
) -> lsp.CodeAction:
    buffer = checked.buffer
    text_edits = [
        lsp.TextEdit(range_of(checked, edit.location, client.encoding), edit.text) for edit in edits
    ]
    if new_files:
        action.title += f" (creates {', '.join(os.path.basename(file.path) for file in new_files)})"
        if not client.creates_files:
            paths = [file.path for file in new_files]
            action.command = lsp.Command(action.title, CREATE_HELPER, arguments=paths)
    if client.checks_versions:
        creations = [step for file in new_files if client.creates_files for step in _creation(file)]
        change = _document_edit(buffer.uri, buffer.version, text_edits)
        action.edit = lsp.WorkspaceEdit(document_changes=[*creations, change])
    else:
        action.edit = lsp.WorkspaceEdit(changes={buffer.uri: text_edits})
    return action


def _creation(file: NewFile) -> tuple[lsp.CreateFile, lsp.TextDocumentEdit]:
    uri, start = Path(file.path).as_uri(), lsp.Position(0, 0)
    return lsp.CreateFile(uri), _document_edit(uri, None, [lsp.TextEdit(lsp.Range(start, start), file.text)])


def _document_edit(uri: str, version: int | None, edits: list[lsp.TextEdit]) -> lsp.TextDocumentEdit:
    return lsp.TextDocumentEdit(lsp.OptionalVersionedTextDocumentIdentifier(uri, version), edits)
