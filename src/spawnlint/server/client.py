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
    creates_files: bool
    shows_documents: bool


def client_with(capabilities: lsp.ClientCapabilities, encoding: str | None, pages_folder: str) -> Client:
    workspace = capabilities.workspace or lsp.WorkspaceClientCapabilities()
    edits = workspace.workspace_edit or lsp.WorkspaceEditClientCapabilities()
    documents, window = capabilities.text_document, capabilities.window
    return Client(
        encoding or lsp.PositionEncodingKind.Utf16,
        pages_folder,
        pulls_diagnostics=bool(documents and documents.diagnostic),
        refreshes_diagnostics=bool(workspace.diagnostics and workspace.diagnostics.refresh_support),
        checks_versions=bool(edits.document_changes),
        creates_files=bool(edits.document_changes and "create" in (edits.resource_operations or ())),
        shows_documents=bool(window and window.show_document and window.show_document.support),
    )
