"""The main job: check, perhaps fix, and report."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from spawnlint.check.cache import Cache
from spawnlint.check.cache_file import CacheFile, default_folder
from spawnlint.check.outcome import Skipped
from spawnlint.check.scan import scan
from spawnlint.cli.console import Progress, complain, deliver, fails, has_colour, write
from spawnlint.cli.targets import Targets
from spawnlint.model import Finding, SpawnlintError
from spawnlint.modules.disk import LARGEST_FILE, Disk
from spawnlint.project.generated import is_generated
from spawnlint.project.known import load_baseline, not_yet_known
from spawnlint.project.project import Project
from spawnlint.report import Report, relative, render
from spawnlint.source.kinds import kind_of

if TYPE_CHECKING:
    from argparse import Namespace


def check(arguments: Namespace) -> int:
    project = Project(
        config_file=arguments.config,
        is_isolated=arguments.isolated,
        select=arguments.select,
        extend_select=arguments.extend_select or (),
        ignore=arguments.ignore or (),
        exclude=arguments.exclude or (),
    )
    if arguments.list_spawns:
        from spawnlint.cli.list_spawns import list_spawns

        return list_spawns(arguments, project)
    if arguments.baseline and not arguments.write_baseline:
        load_baseline(arguments.baseline)  # a broken one stops the run before any work
    if arguments.output_file and arguments.paths and os.environ.get("PRE_COMMIT"):
        from spawnlint.cli.batches import paths_so_far

        arguments.paths = paths_so_far(arguments)
    text = sys.stdin.buffer.read(LARGEST_FILE + 1) if arguments.stdin_filename else None
    report = Report(())
    targets = Targets(arguments, project)
    if text is None:
        found = _in_files(arguments, project, targets, report)
    else:
        found = _in_text(arguments, project, text, report)
    has_failed = targets.has_failed
    if arguments.write_baseline:
        from spawnlint.cli import fixing

        return (
            2
            if has_failed
            else fixing.write_baseline(_in_order(found), arguments.write_baseline, targets.covers)
        )
    findings = _in_order(found)
    if not arguments.no_baseline:
        findings = not_yet_known(findings, lambda path: arguments.baseline or project.baseline_of(path))
    report.baselined, stream = len(found) - len(findings), sys.stdout
    if arguments.fix or arguments.diff:
        from spawnlint.cli import fixing

        outcome = fixing.fix(arguments, project, findings, text, targets.with_helper)
        has_failed = has_failed or bool(outcome.failures)
        if arguments.diff:
            return fixing.show_diff(arguments, outcome, has_failed)
        findings, report.fixed = outcome.remaining, outcome.fixed
        if text is not None:
            write(sys.stdout, text := outcome.text)
            stream = sys.stderr
    report.findings = _in_order(
        [each for each in findings if each.severity == "error" or not arguments.quiet]
    )
    report.hidden_warnings = len(findings) - len(report.findings)
    if arguments.output_format == "sarif":
        from spawnlint.cli import fixing

        report.findings = fixing.with_whole_fixes(report.findings, project, text)
    report.has_colour = not arguments.output_file and has_colour(stream)
    deliver(arguments, _rendered(arguments, report), stream)
    return 2 if has_failed else int(fails(arguments, findings))


def _in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(
        findings,
        key=lambda each: (relative(each.path), each.location.cell or 0, each.location[:2], each.code),
    )


def _in_files(arguments: Namespace, project: Project, targets: Targets, report: Report) -> list[Finding]:
    """The files are counted in `report`."""
    with Progress() as progress:
        outcomes = scan(targets, progress.advance, _cache(arguments))
    if project.wrapper_origins and arguments.changed_since is None:
        from spawnlint.project.unused_wrappers import unused_wrappers

        for name, config in unused_wrappers(project, targets.folders).items():
            complain(f"{relative(config)}: `wrappers` names `{name}`, which matched nothing", "warning")
    skipped = [each for each in outcomes if isinstance(each, Skipped)]
    report.checked = progress.count - len(skipped)
    report.generated, report.silenced = (
        len(targets.generated) + skipped.count(Skipped.GENERATED),
        skipped.count(Skipped.SILENCED),
    )
    findings = [each for found in outcomes if not isinstance(found, Skipped) for each in found]
    return findings + targets.unreadable_folders


def _cache(arguments: Namespace) -> Cache:
    """One for each project, as seen from one working directory."""
    if arguments.no_cache or os.environ.get("SPAWNLINT_NO_CACHE", "0") not in ("", "0"):
        return Cache(None)
    folder = arguments.cache_dir or os.environ.get("SPAWNLINT_CACHE_DIR") or default_folder()
    first = os.path.abspath(arguments.paths[0] if arguments.paths else ".")
    project = Disk().root_of(first if os.path.isdir(first) else os.path.dirname(first))
    return Cache(CacheFile(folder, f"{os.getcwd()}\0{project}"))


def _in_text(arguments: Namespace, project: Project, text: bytes, report: Report) -> list[Finding]:
    from spawnlint.check.files import check_bytes

    path = os.path.abspath(arguments.stdin_filename)
    if arguments.force_exclude and project.is_excluded(path, os.getcwd()):
        return []
    if arguments.force_exclude and not arguments.include_generated and is_generated(path, text):
        report.generated = 1
        return []
    report.checked = 1
    if not (kind := kind_of(path, text)):
        raise SpawnlintError(
            f"{arguments.stdin_filename}: neither the extension nor a `#!` line tells the language"
        )
    if len(text) > LARGEST_FILE and arguments.fix:
        raise SpawnlintError(f"standard input is above the limit of {LARGEST_FILE >> 20} MiB")
    return check_bytes(path, kind, text, project.settings_for(path), on_disk=False)


def _rendered(arguments: Namespace, report: Report) -> str:
    if not arguments.statistics:
        return render(arguments.output_format, report)
    from spawnlint.report import statistics

    return statistics.render_json(report) if arguments.output_format == "json" else statistics.render(report)
