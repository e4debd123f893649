"""Choosing the one run-time value to report of those in a call's shell text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.facts.platform import runs_only_on_windows
from spawnlint.facts.shell import Script, is_windows_only, scripts_of

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.interpolation import Hole
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node


def worst_hole(call: SpawnCall) -> tuple[Hole, Script] | None:
    """The most dangerous of the run-time values in a call's shell text.

    Callers whose finding would stand at the same place give one between them: that of the worst.
    """
    if not call.flow.ask(_worst_in, call):
        return None
    (worst,) = call.flow.ask(_worst_caller, call.siblings[0], call.site)
    return call.flow.ask(_worst_in, call)[0] if worst is call else None


def _worst_caller(flow: Flow, first: SpawnCall, site: Node) -> tuple[SpawnCall]:
    harmed = (each for each in first.siblings if each.site is site and flow.ask(_worst_in, each))
    return (max(harmed, key=lambda each: flow.ask(_worst_in, each)[0][0].rank),)


def _worst_in(flow: Flow, call: SpawnCall) -> tuple[tuple[Hole, Script], ...]:
    scripts = {
        hole: script
        for script in scripts_of(call)
        for hole in script.holes
        # On Windows the default shell is cmd, for which there is no quoting function to advise.
        if hole.danger and (script.program or not runs_only_on_windows(call.flow.brief, hole.written))
    }
    hole = max(scripts, key=lambda each: each.rank, default=None)
    return ((hole, scripts[hole]),) if hole and (scripts[hole].program or not is_windows_only(call)) else ()
