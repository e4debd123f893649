"""What the editor is able to do."""

from __future__ import annotations

from typing import NamedTuple

from lsprotocol import types as lsp


class Client(NamedTuple):
    encoding: str  # the unit of its columns
    pages_folder: str  # where it can read the rules' pages
    pulls_diagnostics: bool
    refreshes_diagnostics: bool
    checks_versions: bool
    shows_documents: bool
    takes_action_literals: bool  # or else a code action must be a plain command
    applies_edits: bool
    shows_related: bool


def client_with(capabilities: lsp.ClientCapabilities, encoding: str | None, pages_folder: str) -> Client:
    workspace = capabilities.workspace or lsp.WorkspaceClientCapabilities()
    edits = workspace.workspace_edit or lsp.WorkspaceEditClientCapabilities()
    documents, window = capabilities.text_document, capabilities.window
    actions = documents and documents.code_action
    styles = (documents.publish_diagnostics, documents.diagnostic) if documents else ()
    return Client(
        encoding or lsp.PositionEncodingKind.Utf16,
        pages_folder,
        pulls_diagnostics=bool(documents and documents.diagnostic),
        refreshes_diagnostics=bool(workspace.diagnostics and workspace.diagnostics.refresh_support),
        checks_versions=bool(edits.document_changes),
        shows_documents=bool(window and window.show_document and window.show_document.support),
        takes_action_literals=bool(actions and actions.code_action_literal_support),
        applies_edits=bool(workspace.apply_edit),
        shows_related=any(style and style.related_information for style in styles),
    )
