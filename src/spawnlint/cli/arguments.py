"""The command's flags."""

from __future__ import annotations

import argparse

from spawnlint import __version__
from spawnlint.report import FORMATS, printable


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="spawnlint",
        description="Find unsafe process spawning in Python, JavaScript and TypeScript.",
        epilog="Exit status: 0 nothing to report, 1 findings remain, 2 spawnlint could not do the job.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files and folders (default: .); - reads standard input"
    )
    parser.add_argument("--version", action="version", version=f"spawnlint {__version__}")

    add = parser.add_argument_group("fixing").add_argument
    add("--fix", action="store_true", help="apply the safe fixes")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff: the unsafe ones too")
    add("--diff", action="store_true", help="print the fixes as a patch, and change nothing")
    add("--write-helper", metavar="FILE", help="add or refresh the helper at FILE, and fix nothing")

    add = parser.add_argument_group(
        "rules", "CODES are codes, prefixes, names or ALL, separated by commas."
    ).add_argument
    add("--select", metavar="CODES", type=_listed, action="extend", help="use only these rules")
    add(
        "--extend-select",
        metavar="CODES",
        type=_listed,
        action="extend",
        default=[],
        help="use these rules too",
    )
    add("--ignore", metavar="CODES", type=_listed, action="extend", default=[], help="leave these rules out")
    add("--explain", metavar="CODE", help="describe a rule")

    add = parser.add_argument_group("files").add_argument
    add(
        "--exclude",
        metavar="GLOBS",
        type=_listed,
        action="extend",
        default=[],
        help="skip these too, separated by commas",
    )
    add("--force-exclude", action="store_true", help="apply exclusions to named files as well")
    add("--include-generated", action="store_true", help="check generated files too")
    add(
        "--changed-since",
        metavar="REV",
        help="check only files changed since this branch left a git revision",
    )
    add("--stdin-filename", metavar="NAME", help="the path that standard input stands for")
    add("--config", metavar="FILE", help="use this configuration for every file")
    add("--isolated", action="store_true", help="read no configuration")

    add = parser.add_argument_group("output").add_argument
    add("--output-format", choices=FORMATS, default="text", help="default: text")
    add("--output-file", metavar="FILE", help="write the report there")
    add("--statistics", action="store_true", help="count the findings of each rule")
    add("--baseline", metavar="FILE", help="hide the findings recorded there")
    add("--write-baseline", metavar="FILE", help="record the findings there")
    add("--fail-on", choices=("error", "warning"), default="warning", help="the least severity that fails")
    add("--quiet", action="store_true", help="report errors only")
    add("--exit-zero", action="store_true", help="exit with 0 even if findings remain")
    add("--lsp", action="store_true", help="serve an editor on standard input and output")

    # Intermixed parsing formats the usage, which is slow, so it is kept for when paths stand among flags.
    arguments, left_over = parser.parse_known_args(argv)
    if left_over:
        arguments = parser.parse_intermixed_args(argv)
    if conflict := _conflict(arguments):
        parser.error(printable(conflict))
    return arguments


def _conflict(arguments: argparse.Namespace) -> str | None:
    if arguments.paths == ["-"] and not arguments.stdin_filename:
        return "- needs --stdin-filename NAME, which tells the language and the configuration"
    if ("-" in arguments.paths or arguments.stdin_filename) and arguments.paths not in ([], ["-"]):
        return "standard input cannot be checked together with other paths"
    if arguments.config and arguments.isolated:
        return "--config and --isolated contradict each other"
    if arguments.statistics and arguments.output_format not in ("text", "concise", "json"):
        return f"--statistics has no {arguments.output_format} form"
    if arguments.diff and arguments.output_format not in ("text", "concise"):
        return f"--diff prints a patch, which has no {arguments.output_format} form"
    if arguments.write_baseline and (arguments.fix or arguments.diff or arguments.changed_since):
        return (
            "--write-baseline records the whole project as it is: leave out --fix, --diff and --changed-since"
        )
    return None
