"""The closing lines of the formats that people read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from spawnlint.model import Finding
from spawnlint.report import Report, counted, printable


def summary(report: Report) -> str:
    findings = report.findings
    checked = counted(report.checked, "file")
    files = counted(len({finding.path for finding in findings}), "file")
    lines = [f"Fixed {counted(report.fixed, 'finding')}."] if report.fixed else []
    lines.append(
        f"{counted(len(findings), 'finding')} in {files} ({checked} checked)."
        if findings
        else f"No {'errors' if report.hidden_warnings else 'findings'} in {checked}."
    )
    if report.baselined:
        lines.append(f"{counted(report.baselined, 'known finding')} hidden by the baseline.")
    if report.hidden_warnings:
        lines.append(f"{counted(report.hidden_warnings, 'warning')} hidden by `--quiet`.")
    if report.generated:
        lines.append(
            f"{counted(report.generated, 'generated file')} skipped; `--include-generated` checks them."
        )
    if report.silenced:
        lines.append(f"{counted(report.silenced, 'file')} that may spawn skipped for `# flake8: noqa`.")
    if safe := sum(bool(finding.fix and finding.fix.safety == "safe") for finding in findings):
        lines.append(f"{safe:,} can be fixed with `--fix`.")
    return "".join(line + "\n" for line in lines) + held_back(findings)


def held_back(findings: Sequence[Finding]) -> str:
    risks = Counter(
        finding.fix.risk for finding in findings if finding.fix and finding.fix.safety == "unsafe"
    )
    reasons = Counter(finding.held_back for finding in findings if finding.held_back)
    lines = [f"{count:,} held back without `--unsafe-fixes`: {risk}." for risk, count in risks.most_common()]
    lines += [f"{count:,} held back: {reason}." for reason, count in reasons.most_common()]
    return "".join(printable(line) + "\n" for line in lines)
