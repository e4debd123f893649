"""The protocol's messages that the server answers."""

from __future__ import annotations

import shutil
from typing import Any

from lsprotocol import types as lsp

from spawnlint.server.actions import EXPLAIN, FIX_ALL, actions_for
from spawnlint.server.plain_commands import APPLY_EDIT, PlainCommands
from spawnlint.server.rule_pages import hover_for, rule_link
from spawnlint.server.session import Session


def create_server(pages_folder: str) -> Session:
    session = Session(pages_folder)
    plain_commands = PlainCommands()

    def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        checked, line = session.check(params.text_document.uri), params.position.line + 1
        return hover_for(checked.findings_on(line, line) if checked else ())

    @session.feature(lsp.INITIALIZE)
    def initialize(_: lsp.InitializeParams) -> None:
        kinds = lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix, FIX_ALL])
        options = kinds if session.client.takes_action_literals else None
        session.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, options)(code_actions)
        # Hovers crowd out those of other servers, so they are for editors that cannot open a page.
        if not session.client.shows_documents:
            session.feature(lsp.TEXT_DOCUMENT_HOVER)(hover)

    @session.feature(lsp.INITIALIZED)
    def initialized(_: lsp.InitializedParams) -> None:
        session.watch_configuration()

    @session.feature(lsp.SHUTDOWN)
    def shutdown(_: None) -> None:
        session.is_shut_down = True
        shutil.rmtree(pages_folder, ignore_errors=True)  # some editors kill the server once it has answered

    @session.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    @session.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams) -> None:
        session.note_change(params.text_document.uri)
        plain_commands.edits.clear()  # they were for the text as it was

    @session.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        session.note_close(params.text_document.uri)

    @session.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    @session.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    @session.feature(lsp.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configuration_may_have_changed(_: Any) -> None:
        # Not `object`: pygls would take that for a wish to be passed the server as well.
        session.follow_configuration()

    @session.feature(lsp.TEXT_DOCUMENT_DIAGNOSTIC, lsp.DiagnosticOptions(True, False, "spawnlint"))
    def diagnostics(params: lsp.DocumentDiagnosticParams) -> lsp.RelatedFullDocumentDiagnosticReport:
        return lsp.RelatedFullDocumentDiagnosticReport(session.diagnostics(params.text_document.uri))

    def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction] | list[lsp.Command]:
        # Checked afresh: the request's diagnostics may be of an older text.
        if not (checked := session.check(params.text_document.uri, with_fixes=True)):
            return []
        actions = actions_for(params, checked, client := session.client, session.open_buffer)
        return (
            actions if client.takes_action_literals else plain_commands.offer(actions, client.applies_edits)
        )

    @session.command(APPLY_EDIT)
    def apply_edit(number: int) -> None:
        if edit := plain_commands.edits.pop(number, None):
            session.workspace_apply_edit(lsp.ApplyWorkspaceEditParams(edit))

    @session.command(EXPLAIN)
    def explain(code: str) -> None:
        session.window_show_document(lsp.ShowDocumentParams(rule_link(code, pages_folder), take_focus=True))

    return session
