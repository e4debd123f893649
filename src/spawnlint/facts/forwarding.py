"""What makes a function a wrapper: its callers choose what it runs or how, or get the child back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.dataflow.forward_uses import uses_of
from spawnlint.dataflow.values import Splat, Text, Value, unedited

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

# A function that only lets its callers choose the folder, one argument or the input's text is no wrapper.
_DECISIVE_OPTIONS = ("shell", "stdio", "stdin", "stdout", "stderr", "timeout", "env")
_JUDGED_RESULTS = (Gives.PROCESS, Gives.ASYNCIO, Gives.BUFFERED, Gives.RESULT, Gives.WAIT_STATUS)


def consult_arguments(spawn: SpawnCall) -> None:
    """Evaluates what decides a spawn's findings, so that its frames can tell if that took a parameter."""
    flow = spawn.flow
    spawn.options["input"]
    for key in _DECISIVE_OPTIONS:
        spawn.options[key].values  # noqa: B018
    pending: list[Value] = [argv[0] for argv in spawn.command.argvs if argv and type(argv[0]) is not Splat]
    pending += spawn.command._shell_texts
    seen: set[Value] = set()
    while pending:
        for value in map(unedited, flow.force(pending.pop())):
            if type(value) is Text and value not in seen:
                seen.add(value)
                pending += value.parts


def gives_result_to_caller(flow: Flow, call: Node, spawns: list[SpawnCall]) -> bool:
    return any(spawn.api.gives in _JUDGED_RESULTS for spawn in spawns) and any(
        use.kind == "returned" and use.member in ("", "status") and use.node.owner is call.owner
        for use in uses_of(flow, call)
    )
