"""Each finding with its source, for people."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.report import Report, place, printable, relative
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
    file, shown_line = finding.path, None
    for index, label in enumerate(finding.labels):
        start, end = label.marked
        before, marked, after = (
            _shown(part) for part in (label.excerpt[:start], label.excerpt[start:end], label.excerpt[end:])
        )
        where = label.location
        if file != (file := label.path):
            yield f"{report.paint(_GUTTER_STYLE, f'{margin} ┌')} {printable(place(relative(file), where))}"
        if shown_line != (shown_line := (file, where.cell, where.line, label.excerpt)):
            yield f"{report.paint(_GUTTER_STYLE, f'{where.line:>{width}} │')} {before}{marked}{after}"
        is_other_cell = where.cell and where.cell != finding.location.cell
        text = printable(f"{label.text} (cell {where.cell})" if is_other_cell else label.text)
        underline = f"{('-' if index else '^') * max(_width(marked), 1)} {text}".rstrip()
        style = _GUTTER_STYLE if index else severity_style(finding)
        indent = " " * _width(before)
        yield f"{report.paint(_GUTTER_STYLE, f'{margin} │')} {indent}{report.paint(style, underline)}"
    yield f"{margin} = {report.paint('1', 'help')}: {printable(finding.help)}"
    if fix := finding.fix:
        how = (
            "`spawnlint --fix`"
            if fix.safety == "safe"
            else f"`spawnlint --fix --unsafe-fixes` (unsafe: {fix.risk})"
        )
        if fix.path != finding.path:
            how += f" (edits {relative(fix.path)})"
        yield f"{margin} = {report.paint('1', 'fix')}: {printable(how)}"
    elif finding.held_back:
        yield f"{margin} = {report.paint('1', 'no fix')}: {printable(finding.held_back)}"


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(each) else 2 if east_asian_width(each) in "WF" else 1 for each in text)
