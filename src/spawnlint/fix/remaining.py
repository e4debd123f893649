"""Finding, in a fixed file, the findings that were left in it."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.model import Edit, Finding


def relocated(left: list[Finding], fresh: list[Finding], edits: list[Edit]) -> list[Finding]:
    """Those of the `fresh` findings that stand for one in `left`. The others are in the baseline."""
    places = [edit.location[:2] for edit in edits]
    shifts = [0, *accumulate(edit.text.count("\n") or edit.text.count("\r") for edit in edits)]

    def new_line(finding: Finding) -> int:
        return finding.location.line + shifts[bisect_right(places, finding.location[:2])]

    # A fingerprint tells apart two findings on one line, but changes when its own call is wrapped.
    details: tuple[Callable[[Finding], Hashable], ...] = (lambda each: each.fingerprint, lambda each: None)
    found = []
    for detail in details:
        waiting: dict[Hashable, deque[Finding]] = defaultdict(deque)
        for finding in fresh:
            waiting[finding.code, finding.location.line, detail(finding)].append(finding)
        unmatched = []
        for finding in left:
            if twins := waiting.get((finding.code, new_line(finding), detail(finding))):
                found.append(twins.popleft())
            else:
                unmatched.append(finding)
        left, fresh = unmatched, [finding for twins in waiting.values() for finding in twins]
    return found
