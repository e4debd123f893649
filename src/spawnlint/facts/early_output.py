"""Output that a Node child's `data` listeners collect, and that is used as soon as it exits."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of, call_of, last_name, member_of

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.child import Child
    from spawnlint.facts.listener import Listener
    from spawnlint.model import Span
    from spawnlint.syntax.forms import Node


class EarlyOutput:
    def __init__(self, listener: Listener, read: Node) -> None:
        self.region, self.head, self.read_at = listener.region, listener.head, read.region
        event = listener.event_argument
        # The characters of "exit", where the call has them.
        self.event_name: Span | None = (
            (event.start + 1, event.end - 1) if event and event.text[1:-1] == "exit" else None
        )


def early_outputs(flow: Flow, child: Child) -> Iterator[EarlyOutput]:
    exits = [each for each in child.end_listeners if each.event == "exit"]
    on_data = [each for each in child.listeners if each.name in ("stdout", "stderr") and each.event == "data"]
    reads = [read for each in on_data if exits for read in _reads_of_collected(flow, each)]
    on_drained = [each for each in child.listeners if each.event in ("close", "end")]
    for listener in exits if reads else ():
        functions = listener.functions
        if any(function in other.functions for other in on_drained for function in functions):
            continue  # one callback counts both events
        for read in reads:
            is_direct = read.owner in functions and not _has_await_between(read.owner.start, read)
            if is_direct or (not on_drained and _is_reached_from(flow, listener, functions, read)):
                yield EarlyOutput(listener, read)
                break


def _is_reached_from(flow: Flow, listener: Listener, functions: list[Node], read: Node) -> bool:
    """The read comes straight after awaiting the event, or is in a function that the listener calls."""
    if (awaited := listener.awaited) and read.owner is awaited.site.owner and awaited.site.end <= read.start:
        return not _has_await_between(awaited.site.end, read)
    mentions = flow.places.mentions_of_function(read.owner) if read.owner.depth else []
    return any(
        call_of(each) and each.owner in functions and not _has_await_between(each.owner.start, each)
        for each in mentions
    )


def _has_await_between(start: int, node: Node) -> bool:
    return bool(node.tree.words.find(b"await", start, node.start))


def _reads_of_collected(flow: Flow, listener: Listener) -> Iterator[Node]:
    functions = listener.functions
    for scope in functions or filter(None, [listener.callback]):
        for name in _names_in(scope):
            place = flow.places.variable(name)
            if place.home and not scope.contains(place.home) and (collector := _collector(name)):
                key = last_name(collector) if collector is not name else None
                for read in place.reads:
                    picked = member_of(read)
                    if not scope.contains(read) and not (
                        picked and (binder_of(picked) or key not in (None, last_name(picked)))
                    ):
                        yield read


def _collector(name: Node) -> Node | None:
    """The variable, or the member of it, if this use adds to it."""
    for node in filter(None, (name, member_of(name))):
        access, above = member_of(node), node.parent.form
        if access and last_name(access) == "push":
            return node
        if isinstance(above, forms.Assign) and node is above.target and above.value:
            if above.operator == "+" or node.tree.find(name.text, above.value):
                return node
    return None


def _names_in(node: Node) -> Iterator[Node]:
    pending = [node.raw]
    while pending:
        raw = pending.pop()
        if raw.type == "identifier" and isinstance((name := node.tree.at(raw.start_byte)).form, forms.Name):
            yield name
        pending += raw.named_children
