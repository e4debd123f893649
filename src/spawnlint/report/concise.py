"""One line for each finding."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.report import Report, elsewhere, printable, relative
from spawnlint.report.summary import summary

if TYPE_CHECKING:
    from spawnlint.model import Finding


def render(report: Report) -> str:
    lines = (headline(report, each) + printable(elsewhere(each)) + "\n" for each in report.findings)
    return "".join(lines) + summary(report)


def severity_style(finding: Finding) -> str:
    return "1;31" if finding.severity == "error" else "1;33"


def headline(report: Report, finding: Finding) -> str:
    where, path = finding.location, printable(relative(finding.path))
    if path.lstrip().startswith("::"):  # a CI log would take that for a workflow command
        path = "./" + path
    cell = f":cell {where.cell}" if where.cell else ""
    code = report.paint(severity_style(finding), finding.code)
    return f"{report.paint('1', path)}{cell}:{where.line}:{where.column}: {code} {printable(finding.message)}"
