"""Findings as the protocol's diagnostics."""

from __future__ import annotations

from lsprotocol import types as lsp

from spawnlint.model import Finding
from spawnlint.report import printable, with_cell
from spawnlint.server.buffers import Checked
from spawnlint.server.client import Client
from spawnlint.server.positions import range_of
from spawnlint.server.rule_pages import rule_link

_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


def diagnostic_for(finding: Finding, checked: Checked, client: Client) -> lsp.Diagnostic:
    notes = [
        lsp.DiagnosticRelatedInformation(
            lsp.Location(checked.buffer.uri, range_of(checked, note.location, client.encoding)), note.text
        )
        for note in finding.labels[1:]
    ]
    return lsp.Diagnostic(
        range=range_of(checked, finding.location, client.encoding),
        message=f"{printable(with_cell(finding))}\nhelp: {printable(finding.help)}",
        severity=_SEVERITIES[finding.severity],
        code=finding.code,
        code_description=lsp.CodeDescription(rule_link(finding.code, client.pages_folder)),
        source="spawnlint",
        tags=[lsp.DiagnosticTag.Unnecessary] if finding.code == "SPW002" else None,
        related_information=notes or None,
    )
