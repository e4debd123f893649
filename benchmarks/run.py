"""Fetch the packages, install spawnlint and its peers, and print the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

import workspace

ON_CHECKOUTS = ("repositories", "shortcuts", "accuracy")
SECTIONS = (
    *ON_CHECKOUTS,
    "race",
    "interfaces",
    "scaling",
    "integration_cost",
    "helper_cost",
    "runtime_cost",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=["race"], help=f"all, or any of: {' '.join(SECTIONS)}")
    parser.add_argument("--rounds", type=int, default=11, help="timed runs of each command (default: 11)")
    parser.add_argument(
        "--checkouts",
        type=Path,
        action="append",
        default=[],
        help=f"a folder of git checkouts, for {', '.join(ON_CHECKOUTS)}; may be repeated",
    )
    arguments = parser.parse_args()
    sections = SECTIONS if arguments.sections == ["all"] else arguments.sections
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"unknown section: {', '.join(unknown)}")
    if set(sections) & set(ON_CHECKOUTS) and not arguments.checkouts:
        parser.error("--checkouts is needed")
    os.environ["SPAWNLINT_NO_CACHE"] = "1"
    if Path(sys.prefix) != workspace.BIN.parent:
        workspace.install()
        os.execv(workspace.BIN / "python", [workspace.BIN / "python", *sys.argv])
    for section in sections:
        module = import_module(section)
        print(f"## {section}\n", flush=True)
        if section in ON_CHECKOUTS:
            module.main(arguments.rounds, arguments.checkouts)
        elif section == "integration_cost":
            module.main(next((workspace.packages("corpus") / "py").glob("[dD]jango*")))
        elif section == "helper_cost":
            module.main([])
        elif section == "runtime_cost":
            module.main()
        else:
            module.main(arguments.rounds)


if __name__ == "__main__":
    main()
