"""`--fix`, `--diff` and `--write-baseline`: the parts of the command that write."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from spawnlint.cli.console import complain, deliver, fails, has_colour, write
from spawnlint.model import Finding
from spawnlint.project.known import not_yet_known
from spawnlint.project.project import Project
from spawnlint.report import counted, printable, relative

if TYPE_CHECKING:
    from argparse import Namespace

    from spawnlint.fix.apply import Outcome

_EXAMPLE_HELPERS = {"python": "src/app/_with_input_file.py", "javascript": "lib/with-input-file"}


def fix(
    arguments: Namespace,
    project: Project,
    findings: list[Finding],
    text: bytes | None,
    with_helper: Sequence[str] = (),
) -> Outcome:
    from spawnlint.fix.apply import Fixer

    def baseline_of(path: str) -> str | None:
        return None if arguments.no_baseline else arguments.baseline or project.baseline_of(path)

    named = [] if text is not None else arguments.paths or ["."]
    outcome = Fixer(
        project.settings_for,
        unsafe=arguments.unsafe_fixes,
        write=not arguments.diff,
        stdin=None if text is None else (os.path.abspath(arguments.stdin_filename), text),
        folders=[os.path.abspath(path) for path in named if os.path.isdir(path)],
        not_yet_known=lambda found: not_yet_known(found, baseline_of),
    ).run(findings, with_helper)
    for failure in outcome.failures:
        complain(failure)
    if not arguments.diff:
        write(sys.stderr, "".join(printable(line) + "\n" for line in _notes(outcome)))
    return outcome


def _notes(outcome: Outcome) -> Iterator[str]:
    from spawnlint.fix.sharing import MOST_COPIES

    yield from (f"Created {relative(path)}: commit it with the fixes." for path in outcome.created)
    yield from (f"Edited {relative(path)} for the files that call it." for path in outcome.edited_for_callers)
    if outcome.replaced_copies:
        yield f"Replaced the private copy with an import in {counted(outcome.replaced_copies, 'file')}."
    for language, example in _EXAMPLE_HELPERS.items():
        paths = [source.path for source in outcome.copied_into if source.language == language]
        if len(paths) > MOST_COPIES:
            example += os.path.splitext(paths[0])[1].removesuffix("x") if language == "javascript" else ""
            yield (
                f"{len(paths):,} files got a private copy of the wrapper. To share one, set"
                f' `{language}-helper = "{example}"` to a path that ships with them, and run `--fix` again.'
            )


def with_whole_fixes(findings: Sequence[Finding], project: Project, text: bytes | None) -> list[Finding]:
    """For a report that carries edits: each fix with the import or the private copy that it needs."""
    from spawnlint.fix.whole import whole_fixes

    return list(whole_fixes(findings, project.settings_for, text))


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
    if has_failed:
        return 2
    return int(bool(outcome.diff and not arguments.exit_zero) or fails(arguments, outcome.remaining))


def write_baseline(findings: list[Finding], path: str, covers: Callable[[str], bool] | None = None) -> int:
    from spawnlint.fix.writing import write_atomically
    from spawnlint.project import baseline

    write_atomically(path, baseline.render(findings, path, covers).encode())
    write(sys.stderr, f"Recorded {counted(len(findings), 'finding')} in {printable(path)}.\n")
    return 0
