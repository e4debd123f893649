"""Not a timing: checks that real code gives the same findings with every shortcut off."""

from __future__ import annotations

from timing import print_table
from workspace import packages

from spawnlint.check.scan import scan
from spawnlint.project.project import Project
from spawnlint.project.walk import walk
from spawnlint.rules import RULES
from spawnlint.settings import Settings


def main(rounds: int) -> None:
    paths = [path for path, _ in walk(str(packages("corpus")), Project(is_isolated=True), print)]
    fast, slow = (
        {
            (each.path, each.location, each.code)
            for each in scan(((path, settings) for path in paths), lambda _: None)
        }
        for settings in (Settings(frozenset(RULES)), Settings(frozenset(RULES), shortcuts=False))
    )
    print_table(
        ["Files", "Findings, all rules", "With shortcuts off", "Differing"],
        [[f"{len(each):,}" for each in (paths, fast, slow, fast ^ slow)]],
    )
    if fast != slow:
        raise SystemExit("\n".join(map(str, sorted(fast ^ slow))))
