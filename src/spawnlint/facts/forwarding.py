"""What makes a function a wrapper: its callers choose what it runs or how, or get the child back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.dataflow.forward_uses import uses_of
from spawnlint.dataflow.values import Many, Splat, Text, Unknown, Value, unedited
from spawnlint.facts.shell import scripts_of
from spawnlint.syntax.forms import Function

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

# A function that only lets its callers choose the folder, one argument or the input's text is no wrapper.
_DECISIVE_OPTIONS = ("shell", "stdio", "stdin", "stdout", "stderr", "timeout", "env")
_JUDGED_RESULTS = (Gives.PROCESS, Gives.ASYNCIO, Gives.BUFFERED, Gives.RESULT, Gives.WAIT_STATUS)


def forwarding_functions(spawn: SpawnCall) -> Iterator[Node]:
    """Those whose parameters decide a spawn's findings. Its frames must be probes, for that to show."""
    for value in _decisive_values(spawn):
        if type(value := unedited(value)) is Unknown and value.parameter:
            # JavaScript's `arguments` has no node but its function.
            yield value.parameter if isinstance(value.parameter.form, Function) else value.parameter.owner


def _decisive_values(spawn: SpawnCall) -> Iterator[Value]:
    flow = spawn.flow.brief
    yield from (found.value for found in spawn.options["input"].found if not found.span)
    for key in _DECISIVE_OPTIONS:
        for found in spawn.options[key].found:
            yield from flow.force(found.value)
    for argv in spawn.command.argvs:
        yield from flow.force(argv[0]) if argv else ()
        for listed in (item.value for item in argv if type(item) is Splat):
            yield from flow.force(listed.element if type(listed) is Many else listed)
    pending, seen = [script.text for script in scripts_of(spawn)], set[Value]()
    while pending:
        for value in map(unedited, flow.force(pending.pop())):
            if value not in seen:
                seen.add(value)
                yield value
                pending += value.parts if type(value) is Text else ()


def gives_result_to_caller(flow: Flow, call: Node, spawns: list[SpawnCall]) -> bool:
    return any(spawn.api.gives in _JUDGED_RESULTS for spawn in spawns) and any(
        use.kind == "returned" and use.member in ("", "status") and use.node.owner is call.owner
        for use in uses_of(flow, call)
    )
