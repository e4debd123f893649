"""A listener on a Node child, or on one of its streams."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import LISTENS, Use, Walk, callee_paths, functions_in, promise_around
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import Pending
from spawnlint.facts.children.event import Event
from spawnlint.facts.functions import is_awaited

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

_AWAITS_EVENT = {"events.once", "events.EventEmitter.once"}


class Listener(Event):
    """`name` is that of the stream, or empty for the child itself."""

    def __init__(self, flow: Flow, use: Use) -> None:
        super().__init__(flow, use)
        self.is_events_once = use.kind is Move.PASSED
        self.name = use.member if self.is_events_once else use.member.rpartition(".")[0]
        arguments = iter(use.arguments[self.is_events_once :])
        self.event_argument = next(arguments, None)
        self.callback = None if self.is_events_once else next(arguments, None)
        names = self.event_argument and constants(flow, Pending(self.event_argument, None))
        self.event = str(names[0]) if names and len(names) == 1 else None  # None where it is not constant

    @cached_property
    def functions(self) -> list[Node]:
        return functions_in(self._flow, self.callback) if self.callback else []

    @property
    def promise(self) -> Node | None:
        """`once(child, …)`, or the `new Promise(…)` that holds this listener."""
        return promise_around(self.site.owner) if self.callback else self.site

    @cached_property
    def awaited(self) -> Event | None:
        """The `await` of `promise`."""
        if not (promise := self.promise):
            return None
        if is_awaited(promise):
            return Event(self._flow, self.use, promise.parent)
        awaits = Walk(self._flow).awaits_of(promise, self.use.stack)
        return Event(self._flow, awaits[0]._replace(origin=self.use.origin)) if len(awaits) == 1 else None

    @property
    def hears_errors(self) -> bool:
        return self.event in ("error", None) or self.is_events_once  # which rejects on `error`


def is_listener(flow: Flow, use: Use) -> bool:
    if use.kind is Move.PASSED:
        return not use.keys and bool(_AWAITS_EVENT & callee_paths(flow, use.site))
    return use.kind is Move.CALLED and use.member.rpartition(".")[2] in LISTENS
