"""What makes a function a wrapper: its callers choose what it runs or how, or get the child back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import Many, Splat, Text, Unknown, Value, unedited
from spawnlint.facts.shell import scripts_of
from spawnlint.facts.status import returned_results
from spawnlint.syntax.forms import Function

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

# A function that only lets its callers choose the folder, one argument or the input's text is no wrapper.
_DECISIVE_OPTIONS = ("shell", "stdio", "stdin", "stdout", "stderr", "timeout", "env")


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


def functions_returning(spawn: SpawnCall, call: Node) -> list[Node]:
    """The function around `call`, if any, that returns the child or its status, or a promise of either."""
    returns = (use.node.owner for use in returned_results(spawn))
    return [function for function in returns if function.contains(call) and function is not call][:1]
