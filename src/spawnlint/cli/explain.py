"""`--explain`."""

from __future__ import annotations

import sys

from spawnlint.cli.console import write
from spawnlint.rules import RULES
from spawnlint.rules.manual import page
from spawnlint.rules.selection import matching, resolve


def explain(selector: str) -> int:
    codes = matching(selector.upper()) or resolve([selector], turning_on=False)
    write(sys.stdout, "\n".join(page(RULES[code]) for code in sorted(codes)))
    return 0
