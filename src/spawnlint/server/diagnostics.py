"""Findings as the protocol's diagnostics."""

from __future__ import annotations

from pathlib import Path

from lsprotocol import types as lsp

from spawnlint.model import Finding, Label
from spawnlint.report import elsewhere, printable, with_cell
from spawnlint.server.buffers import Checked
from spawnlint.server.client import Client
from spawnlint.server.positions import range_in_excerpt, range_of
from spawnlint.server.rule_pages import rule_link

_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


def diagnostic_for(finding: Finding, checked: Checked, client: Client) -> lsp.Diagnostic:
    notes = [
        lsp.DiagnosticRelatedInformation(_location(note, finding, checked, client), printable(note.text))
        for note in finding.labels[1:]
    ]
    message = with_cell(finding) + ("" if client.shows_related else elsewhere(finding))
    return lsp.Diagnostic(
        range=range_of(checked, finding.location, client.encoding),
        message=f"{printable(message)}\nhelp: {printable(finding.help)}",
        severity=_SEVERITIES[finding.severity],
        code=finding.code,
        code_description=lsp.CodeDescription(rule_link(finding.code, client.pages_folder)),
        source="spawnlint",
        tags=[lsp.DiagnosticTag.Unnecessary] if finding.code == "SPW002" else None,
        related_information=notes or None,
    )


def _location(note: Label, finding: Finding, checked: Checked, client: Client) -> lsp.Location:
    if note.path == finding.path:
        return lsp.Location(checked.buffer.uri, range_of(checked, note.location, client.encoding))
    return lsp.Location(Path(note.path).as_uri(), range_in_excerpt(note, client.encoding))
