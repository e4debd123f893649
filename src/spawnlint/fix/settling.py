"""Planning again with a run's new helpers in sight, so that a second run has nothing to add."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from spawnlint.check.files import check_file
from spawnlint.fix.snapshot import Snapshot

if TYPE_CHECKING:
    from spawnlint.model import Finding, Fix
    from spawnlint.settings import Settings


def grouped_by_path(findings: list[Finding]) -> dict[str, list[Finding]]:
    by_path = defaultdict(list)
    for finding in findings:
        by_path[finding.path].append(finding)
    return by_path


def settled(
    findings: list[Finding], settings_for: Callable[[str], Settings], is_wanted: Callable[[Fix | None], bool]
) -> list[Finding]:
    by_path = grouped_by_path(findings)
    planned: dict[str, str] = {}
    while True:
        count, doubtful = len(planned), set()
        for path in sorted(by_path):
            for each in by_path[path]:
                helper = each.fix.new_file if each.fix and is_wanted(each.fix) else None
                # Two kinds of module may want one name for their helpers.
                if each.held_back or (helper and planned.setdefault(helper.path, helper.text) != helper.text):
                    doubtful.add(path)
        if len(planned) == count:
            return [finding for found in by_path.values() for finding in found]
        with Snapshot(planned):
            for path in doubtful:
                fresh = {(each.location, each.code): each for each in check_file(path, settings_for(path))}
                by_path[path] = [fresh.get((each.location, each.code), each) for each in by_path[path]]
