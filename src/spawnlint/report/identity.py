"""Names for findings that stay the same from run to run, for services that track them."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.model import Finding


def identified(
    findings: Iterable[Finding], shown_path: Callable[[str], str]
) -> Iterator[tuple[Finding, str]]:
    copies: Counter[str] = Counter()
    for finding in findings:
        key = f"{shown_path(finding.path)}:{finding.code}:{finding.fingerprint}"
        copies[key] += 1
        yield finding, hashlib.sha256(os.fsencode(f"{key}:{copies[key]}")).hexdigest()[:32]
