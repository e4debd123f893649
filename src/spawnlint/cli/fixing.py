"""`--fix`, `--diff` and `--write-baseline`: the parts of the command that write."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from spawnlint.cli.console import complain, deliver, has_colour, write
from spawnlint.model import Finding
from spawnlint.project.project import Project
from spawnlint.report import counted, printable

if TYPE_CHECKING:
    from argparse import Namespace

    from spawnlint.fix.apply import Outcome


def fix(arguments: Namespace, project: Project, findings: list[Finding], text: bytes | None) -> Outcome:
    from spawnlint.fix.apply import apply_fixes

    outcome = apply_fixes(
        findings, project.settings_for, unsafe=arguments.unsafe_fixes, write=not arguments.diff, text=text
    )
    for failure in outcome.failures:
        complain(failure)
    return outcome


def show_diff(arguments: Namespace, outcome: Outcome, has_failed: bool) -> int:
    from spawnlint.cli.patch import for_terminal
    from spawnlint.report.summary import held_back

    is_terminal = not arguments.output_file and sys.stdout.isatty()
    deliver(
        arguments,
        for_terminal(outcome.diff, has_colour(sys.stdout)) if is_terminal else outcome.diff,
        sys.stdout,
    )
    left = f"; {len(outcome.remaining):,} would remain" if outcome.remaining else ""
    write(sys.stderr, f"Would fix {counted(outcome.fixed, 'finding')}{left}.\n")
    write(sys.stderr, held_back(outcome.remaining))
    return 2 if has_failed else int(bool(outcome.diff or outcome.remaining) and not arguments.exit_zero)


def write_baseline(findings: list[Finding], path: str) -> int:
    from spawnlint.fix.writing import write_atomically
    from spawnlint.project import baseline

    write_atomically(path, baseline.render(findings, path).encode())
    write(sys.stderr, f"Recorded {counted(len(findings), 'finding')} in {printable(path)}.\n")
    return 0
