"""What a Node child's timers and listeners do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.facts.uses import callee_paths, uses_of
from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of, call_of, last_name, member_of

if TYPE_CHECKING:
    from spawnlint.analysis.flow import Flow
    from spawnlint.facts.child import Child, Listener
    from spawnlint.model import Span
    from spawnlint.syntax.forms import Node

_TIMERS = {"setTimeout", "timers.setTimeout"}


class Watchdog:
    """A timer that kills the child."""

    def __init__(self, flow: Flow, timer: Node) -> None:
        assert isinstance(timer.form, forms.Call)
        self.span, self.head = timer.span, timer.form.callee.span
        self.is_released = any(
            use.kind != "tested" for use in uses_of(flow, timer)
        )  # cleared, unref'd or passed on


def watchdogs(flow: Flow, child: Child) -> list[Watchdog]:
    timers = dict.fromkeys(timer for kill in child.kills for timer in _timers_running(flow, kill.site.owner))
    return [Watchdog(flow, timer) for timer in timers]


def _timers_running(flow: Flow, function: Node) -> Iterator[Node]:
    if not isinstance(function.form, forms.Function):
        return
    above = function.parent.form
    name = above.target if isinstance(above, forms.Assign) else function.form.name
    mentions = flow.places.variable(name).reads if name and isinstance(name.form, forms.Name) else [function]
    for mention in mentions:
        call = mention.parent.form
        if (
            isinstance(call, forms.Call)
            and call.arguments[:1] == [mention]
            and _TIMERS & callee_paths(flow, mention.parent)
        ):
            yield mention.parent


class EarlyOutput:
    """An `exit` listener that uses what `data` listeners collect."""

    def __init__(self, span: Span, head: Span, event_name: Span | None, read_at: Span) -> None:
        self.span, self.head, self.read_at = span, head, read_at
        self.event_name = event_name  # the characters of "exit", where the call has them


def early_outputs(flow: Flow, child: Child) -> Iterator[EarlyOutput]:
    exits = [each for each in child.listeners if not each.name and each.event == "exit"]
    on_data = [each for each in child.listeners if each.name in ("stdout", "stderr") and each.event == "data"]
    if not exits:
        return
    collected = [
        name
        for each in on_data
        for function in child.functions_of(each)
        for name in _collectors(flow, function)
    ]
    is_drained_too = any(each.event in ("close", "end") for each in child.listeners)
    for listener in exits:
        functions = child.functions_of(listener)
        awaited = None if is_drained_too else _awaited(listener)
        reads = [
            read
            for name in collected
            for read in flow.places.variable(name).reads
            if (read.owner in functions and not _has_await_between(read.owner.start, read))
            or (awaited and _comes_straight_after(awaited, read))
        ]
        if reads:
            event = listener.use.arguments[listener.use.kind == "passed"]
            name_span = (event.start + 1, event.end - 1) if event.text[1:-1] == "exit" else None
            yield EarlyOutput(listener.span, listener.head, name_span, reads[0].span)


def _awaited(listener: Listener) -> Node | None:
    """`await once(child, "exit")`, or the `await new Promise(…)` that holds the listener."""
    waited_for = listener.site.owner.parent if listener.callback else listener.site
    is_promise = isinstance(form := waited_for.form, forms.Call) and last_name(form.callee) in (
        "Promise",
        "once",
    )
    return waited_for.parent if is_promise and waited_for.parent.type == "await_expression" else None


def _comes_straight_after(awaited: Node, read: Node) -> bool:
    return (
        read.owner is awaited.owner
        and awaited.end <= read.start
        and not _has_await_between(awaited.end, read)
    )


def _has_await_between(start: int, node: Node) -> bool:
    return bool(node.tree.words.find(b"await", start, node.start))


def _collectors(flow: Flow, function: Node) -> Iterator[Node]:
    """The outer variables that a `data` listener adds to."""
    for node in _descendants(function):
        if not isinstance(node.form, forms.Name) or function.contains(
            flow.places.variable(node).home or function
        ):
            continue
        access, above = member_of(node), node.parent.form
        is_pushed_to = access and call_of(access) and last_name(access) == "push"
        is_extended = (
            isinstance(above, forms.Assign)
            and binder_of(node)
            and above.value
            and (above.operator == "+" or node.tree.find(node.text, above.value))
        )
        if is_pushed_to or is_extended:
            yield node


def _descendants(function: Node) -> Iterator[Node]:
    pending = [function.raw]
    while pending:
        raw = pending.pop()
        if raw.type == "identifier":
            yield function.tree.at(raw.start_byte)
        pending += raw.named_children
