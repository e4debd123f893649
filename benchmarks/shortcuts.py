"""Not a timing: checks that real code gives the same findings with every shortcut off."""

from __future__ import annotations

from pathlib import Path

from timing import print_table

from spawnlint.check.scan import scan
from spawnlint.project.project import Project
from spawnlint.project.walk import walk


def main(rounds: int, checkouts: list[Path]) -> None:
    jobs = [
        job for folder in checkouts for job in walk(str(folder.absolute()), Project(), print, lambda _: None)
    ]
    fast, slow = (
        {
            (each.path, each.location, each.code)
            for outcome in scan(
                ((path, settings._replace(shortcuts=on)) for path, settings in jobs), lambda _: None
            )
            if isinstance(outcome, list)
            for each in outcome
        }
        for on in (True, False)
    )
    print_table(
        ["Files", "Findings", "With shortcuts off", "Differing"],
        [[f"{len(each):,}" for each in (jobs, fast, slow, fast ^ slow)]],
    )
    if fast != slow:
        raise SystemExit(
            "\n".join(f"{'on' if each in fast else 'off'} only: {each}" for each in sorted(fast ^ slow))
        )
