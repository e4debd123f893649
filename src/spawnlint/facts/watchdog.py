"""Timers that kill a Node child."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_uses import Use, callee_paths, promise_around, uses_of
from spawnlint.syntax import forms
from spawnlint.syntax.targets import call_of

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.child import Child
    from spawnlint.facts.event import Event
    from spawnlint.syntax.forms import Node

_TIMERS = {"setTimeout", "timers.setTimeout"}


class Watchdog:
    def __init__(self, flow: Flow, timer: Node) -> None:
        assert isinstance(timer.form, forms.Call)
        self.region, self.head = timer.region, timer.form.callee.region
        start = timer.parent.start
        is_disposed = b"using " in flow.tree.code[max(start - 6, 0) : start + 6]
        self.is_released = is_disposed or any(map(_may_release, uses_of(flow, timer)))


def _may_release(use: Use) -> bool:
    """It is cleared, unref'd or passed on. What a promise's executor returns is thrown away."""
    return use.kind != "tested" and not (use.kind == "returned" and promise_around(use.node.owner))


def watchdogs(flow: Flow, child: Child) -> list[Watchdog]:
    killers = (kill for kill in child.possible_kills if kill.name != "pid" or _is_in_kill_call(kill))
    functions = (kill.site if kill.name == "kill.bind" else kill.site.owner for kill in killers)
    timers = dict.fromkeys(timer for function in functions for timer in _timers_running(flow, function, 1))
    return [Watchdog(flow, timer) for timer in timers]


def _is_in_kill_call(pid: Event) -> bool:
    return any(
        "kill" in above.form.callee.text.lower()
        for above in pid.site.ancestry()[:2]
        if isinstance(above.form, forms.Call)
    )


def _timers_running(flow: Flow, function: Node, callers: int) -> Iterator[Node]:
    for mention in flow.places.mentions_of_function(function) if function.depth else ():
        call = mention.parent.form
        if isinstance(call, forms.Call) and call.arguments[:1] == [mention]:
            yield from [mention.parent] if _TIMERS & callee_paths(flow, mention.parent) else []
        elif callers and call_of(mention):
            yield from _timers_running(flow, mention.owner, callers - 1)
