"""One array, for programs."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from spawnlint.report import Report, relative

if TYPE_CHECKING:
    from spawnlint.model import Finding


def render(report: Report) -> str:
    return array([_item(finding) for finding in report.findings])


def array(items: list[dict[str, object]]) -> str:
    """An item on each line, which is several times as fast as `indent` and as easy to search."""
    return "[\n" + ",\n".join("  " + json.dumps(item) for item in items) + "\n]\n" if items else "[]\n"


def _item(finding: Finding) -> dict[str, object]:
    where = finding.location
    return {
        "path": relative(finding.path),
        **({"cell": where.cell} if where.cell else {}),
        "line": where.line,
        "column": where.column,
        "end_line": where.end_line,
        "end_column": where.end_column,
        "code": finding.code,
        "name": finding.name,
        "severity": finding.severity,
        "message": finding.message,
        "fix": finding.fix and finding.fix.safety,
    }
