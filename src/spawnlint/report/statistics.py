"""How many findings each rule has."""

from __future__ import annotations

from collections import Counter

from spawnlint.report import Report
from spawnlint.report.summary import summary


def counts(report: Report) -> list[tuple[str, str, int, int]]:
    """Code, name, findings and those with a fix, most findings first."""
    found = Counter((finding.code, finding.name) for finding in report.findings)
    fixable = Counter(finding.code for finding in report.findings if finding.fix)
    return [
        (code, name, count, fixable[code])
        for (code, name), count in sorted(found.items(), key=lambda item: (-item[1], item[0]))
    ]


def render(report: Report) -> str:
    rows = counts(report)
    width = len(str(rows[0][2])) if rows else 0
    lines = [
        f"{count:>{width}}  {code}  {name}{f' ({fixable} with a fix)' if fixable else ''}\n"
        for code, name, count, fixable in rows
    ]
    return "".join(lines) + summary(report)


def render_json(report: Report) -> str:
    from spawnlint.report.json import array

    return array(
        [dict(zip(("code", "name", "count", "fixable"), row, strict=True)) for row in counts(report)]
    )
