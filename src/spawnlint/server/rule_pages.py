"""Showing a rule's documentation. It is local, so it needs no network and fits the running version."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types as lsp

from spawnlint.model import Finding
from spawnlint.rules import RULES
from spawnlint.rules.manual import page


def rule_link(code: str, folder: str) -> str:
    rule = RULES[code]
    path = Path(folder, f"{rule.code}-{rule.name}.md")
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)  # old temporary folders get swept away
        path.write_text(page(rule), encoding="utf-8")
    return path.as_uri()


def hover_for(findings: Iterable[Finding]) -> lsp.Hover | None:
    text = "\n".join(page(RULES[code]) for code in sorted({finding.code for finding in findings}))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text)) if text else None
