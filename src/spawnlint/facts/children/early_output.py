"""Output that a Node program gathers from a child, and uses as soon as the child exits."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import UNLISTENS, functions_in
from spawnlint.facts.children.collected import collectors_of
from spawnlint.facts.children.purposes import Purpose, purposes_of
from spawnlint.facts.functions import callee_of, calls_in
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.children.listener import Listener
    from spawnlint.syntax.forms import Node

_DEEPEST_CALL = 2


class EarlyOutput:
    def __init__(self, child: Child, listener: Listener, read: Node) -> None:
        self._child, self._listener = child, listener
        self.region, self.head, self.read_at = listener.region, listener.head, read.region

    @property
    def event_names(self) -> list[Node]:
        """The `"exit"` of the listener and of each call that removes it, if all are literals."""
        flow, listener = self._child.flow, self._listener
        names = [listener.event_argument] if listener.event_argument else []
        for use in self._child.uses:
            if use.kind is Move.CALLED and use.member in UNLISTENS and use.arguments:
                event, *callbacks = use.arguments
                removed = {function for each in callbacks for function in functions_in(flow, each)}
                is_other_event = isinstance(event.form, forms.Literal) and event.form.value != "exit"
                if not is_other_event and not callbacks:
                    return []  # it removes every `exit` listener, so it would have to name both events
                if not is_other_event and not removed.isdisjoint(listener.functions):
                    names.append(event)
        is_plain = all(isinstance(name.form, forms.Literal) and name.tree is names[0].tree for name in names)
        return list(dict.fromkeys(names)) if is_plain else []


def early_outputs(child: Child) -> Iterator[EarlyOutput]:
    flow, exits = child.flow, [each for each in child.end_listeners if each.event == "exit"]
    stores = [
        (store, each.stream) for each in (collectors_of(child) if exits else ()) for store in each.stores
    ]
    outside = {
        read: stream
        for store, stream in stores
        for read in store.reads
        if read.owner is not store.target.owner
    }
    reads = [read for read, stream in outside.items() if _must_be_whole(flow, read, stream)]
    on_drained = [each for each in child.listeners if each.event in ("close", "end")]
    for listener in exits if reads else ():
        if any(function in other.functions for other in on_drained for function in listener.functions):
            continue  # one callback counts both events
        starts = [(function, function.start) for function in listener.functions]
        if not on_drained and (awaited := listener.awaited):
            starts.append((awaited.site.owner, awaited.site.end))
        # With a listener for `close` too, a function that both call may well wait for both.
        depth = 0 if on_drained else _DEEPEST_CALL
        found = (read for start in starts for read in _run_at_once(flow, *start, reads, depth))
        # Where the end of the output is handled too, a condition may well be that this has happened.
        is_joined = any(read.owner in other.functions for other in on_drained for read in reads)
        if read := next((each for each in found if not (is_joined and _is_conditional(each))), None):
            yield EarlyOutput(child, listener, read)


def _must_be_whole(flow: Flow, read: Node, stream: str) -> bool:
    purposes = purposes_of(flow, read, stream)
    return Purpose.DATA in purposes or (stream == "stdout" and Purpose.SEARCH in purposes)


def _is_conditional(read: Node) -> bool:
    return any(test.owner is read.owner for test, _ in conditions_of(read))


def _run_at_once(flow: Flow, function: Node, start: int, reads: list[Node], depth: int) -> Iterator[Node]:
    """The reads that a function makes, itself or in what it calls, from `start` until it next awaits."""
    words = function.tree.nodes_of("await", function)
    awaits = (each for each in words if each.owner is function and each.start >= start)
    end = next((each.end for each in awaits if each.form is not forms.OTHER), function.end)

    def is_in_reach(node: Node) -> bool:
        return node.owner is function and start <= node.start < end

    yield from filter(is_in_reach, reads)
    calls = filter(is_in_reach, calls_in(function)) if depth and function.depth else ()
    for callee in (each for call in calls for each in functions_in(flow, callee_of(call))):
        yield from _run_at_once(flow, callee, callee.start, reads, depth - 1)
