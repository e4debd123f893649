"""Choosing the one run-time value to report of those in a call's shell text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.catalog.origins import Origin
from spawnlint.facts.platform import runs_only_on_windows
from spawnlint.facts.shells.scripts import Script, is_windows_only, scripts_of
from spawnlint.facts.shells.sketches import HOLE, sketch

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.shells.interpolation import Hole
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_TOOL_LOOK_UP = rf"""(?:which|where|command -v) ["']?{HOLE}["']?(?: [^{HOLE}]*)?"""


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
    found = [(hole, script) for script in scripts_of(call) for hole in script.holes]
    found = [each for each in found if _is_worth_reporting(call, *each)]
    return (max(found, key=lambda each: each[0].rank),) if found else ()


def _is_worth_reporting(call: SpawnCall, hole: Hole, script: Script) -> bool:
    flow = call.flow.brief
    if not hole.danger:
        return False
    # A program asks whether the tools that it needs are installed, and knows their names.
    if hole.danger <= Origin.CALLER and re.fullmatch(_TOOL_LOOK_UP, sketch(flow, script.text)):
        return False
    # On Windows the default shell is cmd, for which there is no quoting function to advise.
    return bool(script.program) or not (runs_only_on_windows(flow, hole.written) or is_windows_only(call))
