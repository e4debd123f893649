"""One array, for programs."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from spawnlint.report import Report, relative

if TYPE_CHECKING:
    from spawnlint.model import Finding, Location


def render(report: Report) -> str:
    return array([_item(finding) for finding in report.findings])


def array(items: list[dict[str, object]]) -> str:
    """An item on each line, which is several times as fast as `indent` and as easy to search."""
    return "[\n" + ",\n".join("  " + json.dumps(item) for item in items) + "\n]\n" if items else "[]\n"


def _place(path: str, where: Location) -> dict[str, object]:
    return {
        "path": relative(path),
        **({"cell": where.cell} if where.cell else {}),
        "line": where.line,
        "column": where.column,
        "end_line": where.end_line,
        "end_column": where.end_column,
    }


def _item(finding: Finding) -> dict[str, object]:
    return {
        **_place(finding.path, finding.location),
        "code": finding.code,
        "name": finding.name,
        "severity": finding.severity,
        "message": finding.message,
        "help": finding.help,
        "related": [
            {**_place(note.path, note.location), "message": note.text} for note in finding.labels[1:]
        ],
        "fix": finding.fix and finding.fix.safety,
    }
