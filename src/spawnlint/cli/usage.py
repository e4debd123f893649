"""`--help`. argparse lays it out, but takes too long to load for every run to parse with it."""

from __future__ import annotations

import argparse

from spawnlint.cli.flags import GROUPS


def help_text() -> str:
    parser = argparse.ArgumentParser(
        prog="spawnlint",
        usage="spawnlint [FLAG ...] [PATH ...]",
        description="Find unsafe process spawning in Python, JavaScript and TypeScript.",
        epilog="Exit status: 0 nothing to report, 1 findings remain, 2 spawnlint could not do the job.",
    )
    parser.add_argument("PATH", help="files and folders (default: .); - reads standard input")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    for title, flags in GROUPS.items():
        add = parser.add_argument_group(title).add_argument
        for flag in flags:
            if flag.is_switch:
                add(flag.name, help=flag.help, action="store_true")
            else:
                add(flag.name, help=flag.help, metavar=flag.value or None, choices=flag.choices or None)
    return parser.format_help()
