"""GitLab's Code Quality report."""

from __future__ import annotations

import os

from spawnlint.report import Report, relative, with_cell
from spawnlint.report.identity import identified
from spawnlint.report.json import array


def render(report: Report) -> str:
    return array(
        [
            {
                "description": f"{finding.code}: {with_cell(finding)}",
                "check_name": finding.code,
                "fingerprint": identity,
                "severity": "major" if finding.severity == "error" else "minor",
                "location": {
                    "path": os.fsencode(relative(finding.path)).decode(errors="replace"),
                    "lines": {"begin": 1 if finding.location.cell else finding.location.line},
                },
            }
            for finding, identity in identified(report.findings)
        ]
    )
