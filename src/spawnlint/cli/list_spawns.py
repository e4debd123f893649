"""`--list-spawns`."""

from __future__ import annotations

import json
import os
import sys
from typing import TYPE_CHECKING

from spawnlint.check.listing import Spawn, spawns_in
from spawnlint.check.workspace import Workspace
from spawnlint.cli.console import complain, deliver
from spawnlint.cli.targets import Targets
from spawnlint.dataflow.solver import TooComplex
from spawnlint.modules.disk import LARGEST_FILE
from spawnlint.project.generated import text_shows_generated
from spawnlint.report import place, printable, relative, without_log_commands
from spawnlint.rules import RULES
from spawnlint.source.decode import Undecodable, is_wide, load
from spawnlint.source.kinds import HEAD_SIZE, kind_of

if TYPE_CHECKING:
    from argparse import Namespace

    from spawnlint.project.project import Project
    from spawnlint.settings import Settings


def list_spawns(arguments: Namespace, project: Project) -> int:
    workspace, targets, spawns = Workspace(), Targets(arguments, project), list[Spawn]()
    if arguments.stdin_filename:
        path = os.path.abspath(arguments.stdin_filename)
        workspace.disk.buffers[path] = sys.stdin.buffer.read(LARGEST_FILE + 1)
        jobs = [(path, project.settings_for(path))]
    else:
        jobs = sorted(targets, key=lambda job: relative(job[0]))
    for path, settings in jobs:
        try:
            # With every rule on, no call is passed over as plain.
            spawns += _spawns_in_file(path, settings._replace(codes=frozenset(RULES)), workspace)
        except (OSError, Undecodable) as error:
            complain(f"{relative(path)}: not listed: {getattr(error, 'strerror', error)}", "warning")
        except (TooComplex, RecursionError):
            complain(f"{relative(path)}: not listed: its values are too tangled to follow", "warning")
    for finding in targets.unreadable_folders:
        complain(f"{relative(finding.path)}: not listed: the folder cannot be read", "warning")
    text = (_as_json if arguments.output_format == "json" else _as_text)(spawns)
    deliver(arguments, without_log_commands(text, arguments.output_format), sys.stdout)
    return 2 if targets.has_failed else 0


def _spawns_in_file(path: str, settings: Settings, workspace: Workspace) -> list[Spawn]:
    if not (kind := kind_of(path, workspace.disk.load(path, HEAD_SIZE))):
        return []
    raw = workspace.disk.load(path)
    if len(raw) > LARGEST_FILE:
        raise Undecodable(f"the file is above the limit of {LARGEST_FILE >> 20} MiB")
    if settings.skips_generated and text_shows_generated(path, raw):
        return []
    is_worth_parsing = is_wide(raw) or workspace.may_hold_finding(path, kind, raw, settings)
    return spawns_in(load(path, kind, raw), settings, workspace) if is_worth_parsing else []


def _as_text(spawns: list[Spawn]) -> str:
    lines = (
        f"{place(relative(each.path), each.location)}: {each.api}"
        + (f" runs {each.program}" if each.program else "")
        + (f" (via {each.via})" if each.via else "")
        for each in spawns
    )
    return "".join(printable(line) + "\n" for line in lines)


def _as_json(spawns: list[Spawn]) -> str:
    items = [
        {
            "path": relative(each.path),
            "line": each.location.line,
            "column": each.location.column,
            **({"cell": each.location.cell} if each.location.cell else {}),
            "api": each.api,
            "program": each.program,
            "via": each.via,
        }
        for each in spawns
    ]
    return json.dumps(items, indent=2) + "\n"
