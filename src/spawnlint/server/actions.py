"""Quick fixes, and fixing a whole buffer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from lsprotocol import types as lsp

from spawnlint.check.scripts import ImportedStreamNeeds
from spawnlint.fix.apply import read_source
from spawnlint.fix.draft import Draft, Refused
from spawnlint.fix.sharing import helper_for
from spawnlint.model import Edit, Finding, Fix, SpawnlintError
from spawnlint.project.project import Project
from spawnlint.server.buffers import Buffer, Checked
from spawnlint.server.client import Client
from spawnlint.server.diagnostics import diagnostic_for
from spawnlint.server.ignore_comments import silencing_edit
from spawnlint.server.positions import range_of
from spawnlint.source.decode import Undecodable, from_utf8

FIX_ALL = "source.fixAll.spawnlint"
EXPLAIN = "spawnlint.explain"
_MOST_FINDINGS = 10  # each costs another check, and a selection may span the whole file
OpenBuffer = Callable[[str], Buffer | None]  # by path


def actions_for(
    params: lsp.CodeActionParams, checked: Checked, client: Client, open_buffer: OpenBuffer = lambda _: None
) -> list[lsp.CodeAction]:
    def is_wanted(kind: str) -> bool:
        only = params.context.only
        return not only or any(f"{kind}.".startswith(wanted + ".") for wanted in only)

    actions: list[lsp.CodeAction] = []
    if is_wanted(lsp.CodeActionKind.QuickFix.value):
        here = checked.findings_on(params.range.start.line + 1, params.range.end.line + 1)
        for finding in here[:_MOST_FINDINGS]:
            actions += _quick_fixes(finding, checked, client, open_buffer)
    # Editors run this on save, and a broken configuration may be one that excludes the file.
    if is_wanted(FIX_ALL) and not checked.policy.error:
        actions += _fix_all(checked, client)
    return actions


def _quick_fixes(
    finding: Finding, checked: Checked, client: Client, open_buffer: OpenBuffer
) -> Iterator[lsp.CodeAction]:
    def quick_fix(
        title: str, edit: lsp.WorkspaceEdit | None = None, *, is_preferred: bool = False
    ) -> lsp.CodeAction:
        kind = lsp.CodeActionKind.QuickFix
        return lsp.CodeAction(f"{finding.code}: {title}", kind, diagnostics, is_preferred, edit=edit)

    diagnostics = [diagnostic_for(finding, checked, client)]
    if fix := ImportedStreamNeeds().reviewed(finding).fix:
        is_safe, is_here = fix.safety == "safe", fix.path == checked.source.path
        target = checked if is_here else _imported(fix.path, checked, open_buffer)
        if target and (edit := _fixing([fix], target, client)):
            where = "" if is_here else f" in {Path(fix.path).name}"
            risk = "" if is_safe else f" (unsafe: {fix.risk})"
            yield quick_fix(fix.title + where + risk, edit, is_preferred=is_safe)
    if comment := silencing_edit(finding, checked):
        yield quick_fix("Ignore on this line", _workspace_edit([comment], checked, client))
    if client.shows_documents:
        action = quick_fix(f"Explain {finding.name}")
        action.command = lsp.Command(action.title, EXPLAIN, arguments=[finding.code])
        yield action


def _fix_all(checked: Checked, client: Client) -> Iterator[lsp.CodeAction]:
    """Only in this buffer: fixing on save must not leave another one changed and unsaved."""
    findings = map(ImportedStreamNeeds().reviewed, checked.findings)
    fixes = [each.fix for each in findings if each.fix and each.fix.path == checked.source.path]
    if edit := _fixing([fix for fix in fixes if fix.safety == "safe"], checked, client):
        yield lsp.CodeAction("Apply all safe spawnlint fixes", FIX_ALL, edit=edit)


def _imported(path: str, importer: Checked, open_buffer: OpenBuffer) -> Checked | None:
    try:
        source, settings = read_source(path), Project().settings_for(path)
    except (Refused, Undecodable, UnicodeError, SpawnlintError):
        return None
    if buffer := open_buffer(path):
        data = buffer.text.removeprefix("\ufeff").encode(errors="replace")
        source = from_utf8(path, source.container or source.dialect, data)
    else:
        buffer = importer.buffer._replace(uri=Path(path).as_uri(), version=None, text="", path=path)
    return importer._replace(buffer=buffer, policy=importer.policy._replace(settings=settings), source=source)


def _fixing(fixes: Sequence[Fix], checked: Checked, client: Client) -> lsp.WorkspaceEdit | None:
    if not fixes or not checked.policy.settings:
        return None
    draft = Draft(checked.source)
    draft.helper = helper_for(draft.tree, checked.policy.settings)
    try:
        draft.apply(fixes)
        draft.verify()
    except Refused:
        return None
    return _workspace_edit(draft.edits(), checked, client)


def _workspace_edit(edits: Sequence[Edit], checked: Checked, client: Client) -> lsp.WorkspaceEdit:
    buffer = checked.buffer
    changes = [lsp.TextEdit(range_of(checked, edit.location, client.encoding), edit.text) for edit in edits]
    if not client.checks_versions:
        return lsp.WorkspaceEdit(changes={buffer.uri: changes})
    document = lsp.OptionalVersionedTextDocumentIdentifier(buffer.uri, buffer.version)
    return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(document, changes)])
