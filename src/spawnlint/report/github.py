"""GitHub Actions workflow commands, which show as annotations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.report import Report, elsewhere, printable, with_cell
from spawnlint.report.checkout import in_checkout

if TYPE_CHECKING:
    from spawnlint.model import Finding

_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    return "".join(map(_command, report.findings))


def _command(finding: Finding) -> str:
    where, path = finding.location, _path(finding.path)
    properties: dict[str, object] = {"title": f"spawnlint {finding.code} ({finding.name})", "file": path}
    if not where.cell:
        properties |= {"line": where.line, "endLine": where.end_line}
        if where.line == where.end_line:  # GitHub takes columns only within one line
            properties |= {"col": where.column, "endColumn": where.end_column}
    listed = ",".join(f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items())
    # The log shows only the message, so it names the place too.
    place = path if where.cell else f"{path}:{where.line}:{where.column}"
    notes = elsewhere(finding, _path)
    message = f"{place}: {finding.code} {with_cell(finding)}{notes}\nhelp: {finding.help}"
    return printable(f"::{finding.severity} {listed}::{message.translate(_DATA)}") + "\n"


def _path(path: str) -> str:
    return in_checkout(path, "GITHUB_WORKSPACE")
