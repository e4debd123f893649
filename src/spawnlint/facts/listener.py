"""A listener on a Node child, or on one of its streams."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_uses import LISTENS, Use, callee_paths, promise_around
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import Closure, Pending
from spawnlint.facts.event import Event

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node

_AWAITS_EVENT = {"events.once", "events.EventEmitter.once"}


class Listener(Event):
    """`name` is that of the stream, or empty for the child itself."""

    def __init__(self, flow: Flow, use: Use) -> None:
        super().__init__(use)
        self._flow, self.name = flow, use.member.rpartition(".")[0]
        self.is_events_once = use.kind == "passed"
        arguments = iter(use.arguments[self.is_events_once :])
        self.event_argument = next(arguments, None)
        self.callback = None if self.is_events_once else next(arguments, None)
        names = self.event_argument and constants(flow, Pending(self.event_argument, None))
        self.event = str(names[0]) if names and len(names) == 1 else None  # None where it is not constant

    @property
    def functions(self) -> list[Node]:
        values = self._flow.values(self.callback) if self.callback else ()
        return [value.node for value in values if type(value) is Closure]

    @property
    def awaited(self) -> Event | None:
        """`await once(child, …)`, or the `await new Promise(…)` that holds this listener."""
        promise = promise_around(self.site.owner) if self.callback else self.site
        return (
            Event(self.use, promise.parent) if promise and promise.parent.type == "await_expression" else None
        )


def is_listener(flow: Flow, use: Use) -> bool:
    if use.kind == "passed":
        return not use.member and bool(_AWAITS_EVENT & callee_paths(flow, use.site))
    return use.kind == "called" and use.member.rpartition(".")[2] in LISTENS
