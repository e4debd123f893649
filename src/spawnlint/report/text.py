"""Each finding with its source, for people."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING
from unicodedata import combining, east_asian_width

from spawnlint.report import Report, printable
from spawnlint.report.concise import headline, severity_style
from spawnlint.report.summary import summary

if TYPE_CHECKING:
    from spawnlint.model import Finding

_GUTTER_STYLE = "34"


def render(report: Report) -> str:
    return "".join("\n".join(_lines(report, finding)) + "\n\n" for finding in report.findings) + summary(
        report
    )


def _lines(report: Report, finding: Finding) -> Iterator[str]:
    yield headline(report, finding)
    width = max((len(str(label.location.line)) for label in finding.labels), default=1)
    margin = " " * width
    for index, label in enumerate(finding.labels):
        start, end = label.marked
        before, marked, after = (
            _shown(part) for part in (label.excerpt[:start], label.excerpt[start:end], label.excerpt[end:])
        )
        is_other_cell = label.location.cell != finding.location.cell
        text = f"{label.text} (cell {label.location.cell})" if is_other_cell else label.text
        underline = f"{('-' if index else '^') * max(_width(marked), 1)} {text}".rstrip()
        style = _GUTTER_STYLE if index else severity_style(finding)
        yield f"{report.paint(_GUTTER_STYLE, f'{label.location.line:>{width}} │')} {before}{marked}{after}"
        indent = " " * _width(before)
        yield f"{report.paint(_GUTTER_STYLE, f'{margin} │')} {indent}{report.paint(style, underline)}"
    yield f"{margin} = {report.paint('1', 'help')}: {printable(finding.help)}"
    if fix := finding.fix:
        how = (
            "`spawnlint --fix`"
            if fix.safety == "safe"
            else f"`spawnlint --fix --unsafe-fixes` (unsafe: {fix.risk})"
        )
        yield f"{margin} = {report.paint('1', 'fix')}: {printable(how)}"
    elif finding.held_back:
        yield f"{margin} = {report.paint('1', 'no fix')}: {printable(finding.held_back)}"


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(each) else 2 if east_asian_width(each) in "WF" else 1 for each in text)
