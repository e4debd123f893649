"""Each place in a file that starts a process, directly or through a wrapper."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from spawnlint.facts.shells.sketches import HOLE

if TYPE_CHECKING:
    from spawnlint.check.workspace import Workspace
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.model import Location
    from spawnlint.settings import Settings
    from spawnlint.source.text import Source
    from spawnlint.syntax.forms import Node


class Spawn(NamedTuple):
    path: str
    location: Location
    api: str
    program: str | None  # where every path through the call runs the same one
    via: str | None  # the wrapper, as the call names it


def spawns_in(source: Source, settings: Settings, workspace: Workspace) -> list[Spawn]:
    analyses = workspace.imports_with(settings).analyses

    def work() -> list[Spawn]:
        by_call = analyses.facts_of_checked(source, settings).routes.spawns
        return [_spawn_at(call, by_call[call]) for call in sorted(by_call, key=lambda call: call.span)]

    return analyses.run(work)


def _spawn_at(call: Node, spawns: list[SpawnCall]) -> Spawn:
    first, source = spawns[0], call.tree.source
    programs = {program for spawn in spawns for program in spawn.command.programs or [HOLE]}
    program = programs.pop() if len(programs) == 1 else HOLE
    is_direct = first.node is call and not first.is_configured
    via = None if is_direct else "".join(getattr(call.form, "callee", call).text.split())
    return Spawn(
        source.path, source.locate(call.span), first.api.path, None if HOLE in program else program, via
    )
