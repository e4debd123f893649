"""GitLab's Code Quality report."""

from __future__ import annotations

import os

from spawnlint.report import Report, elsewhere, printable, with_cell
from spawnlint.report.checkout import in_checkout
from spawnlint.report.identity import identified
from spawnlint.report.json import array


def render(report: Report) -> str:
    return array(
        [
            {
                "description": f"{finding.code}: {printable(with_cell(finding) + elsewhere(finding, _path))}",
                "check_name": finding.code,
                "fingerprint": identity,
                "severity": "major" if finding.severity == "error" else "minor",
                "location": {
                    "path": _path(finding.path),
                    "lines": {"begin": 1 if finding.location.cell else finding.location.line},
                },
            }
            for finding, identity in identified(report.findings, _path)
        ]
    )


def _path(path: str) -> str:
    return os.fsencode(in_checkout(path, "CI_PROJECT_DIR")).decode(errors="replace")
