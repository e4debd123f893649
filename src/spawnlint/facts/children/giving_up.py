"""Timers that end a Node program's wait for a child, and leave the child running."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.dataflow.forward import parameters_of
from spawnlint.dataflow.forward_reads import is_placeholder, written
from spawnlint.dataflow.forward_uses import Use, callee_paths, functions_in, promise_around
from spawnlint.facts.children.watchdog import TIMERS, Timer, is_in_race, races_in, timers_in, waits_for_end
from spawnlint.facts.functions import (
    arguments_of,
    functions_called_by,
    mentions_of,
    nodes_in,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import call_of, last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_DEEPEST_KILL = 3  # in calls


def timers_that_give_up(child: Child) -> Iterator[Timer]:
    """Those that end the wait for a child while nothing ends the child."""
    flow = child.flow
    kills = [site for kill in child.possible_kills for site in kill.own_trace]
    ends = [(each.trace, each.callback) for each in child.end_listeners]
    if child.call.api.gives is Gives.BUFFERED:
        ends += (((child.start,), each) for each in arguments_of(child.start)[1:][-1:])
    ends += ((each.trace, None) for each in child.events(child.uses) if _asks_to_end(flow, each.use))
    for trace, callback in ends:
        function = trace[-1].owner
        resolves, rejects = _ways_to_settle(flow, function, callback)
        timers = list(_timers_calling(flow, function, rejects))
        # Otherwise the wait is for something else, such as a server's first line, and an end is a failure.
        is_for_end = not callback or _runs_any(flow, callback, resolves)
        if is_for_end and not kills and not any(use.member == "unref" for use in child.uses):
            has_output = any(each.name == "stdout" for each in child.listeners)
            timers += _timers_calling(
                flow, function, [each for each in resolves if has_output or _is_verdict(each)]
            )
        promise = promise_around(function)
        waiting = list(
            dict.fromkeys((promise.owner if promise else function, *(each.owner for each in trace)))
        )
        races = (race for each in {*waiting, child.start.owner} for race in races_in(flow, each))
        losers = (timer for race in races if waits_for_end(child, race) for timer in timers_in(flow, race))
        timers += (timer for timer in losers if not kills or _rejects(timer))
        if timers and not (kills and (not is_for_end or _may_kill_after(flow, waiting, kills))):
            yield from timers


def timers_racing(call: SpawnCall) -> Iterator[Timer]:
    """Those that race the promise of a promisified `exec`, of which nobody takes the handle."""
    for race in races_in(call.flow, call.node.owner):
        if not call.is_configured and is_in_race(call.flow, {call.node}, race):
            yield from timers_in(call.flow, race)


def _ways_to_settle(flow: Flow, function: Node, on_end: Node | None) -> tuple[list[Node], list[Node]]:
    """The mentions of `resolve` and of `reject`, or those of a callback without and with a new error."""
    names = [getattr(each.form, "target", each) for each in parameters_of(function)]
    reads = [flow.places.variable(name).reads if last_name(name) else [] for name in names]
    if promise_around(function):
        reads += [[], []]
        return reads[0], reads[1]
    called = (each for each in reads if on_end and _runs_any(flow, on_end, list(filter(call_of, each))))
    calls = [read for each in called for read in each if call_of(read)]
    failures = [
        read for read in calls if any(each.type == "new_expression" for each in arguments_of(read.parent))
    ]
    return [read for read in calls if read not in failures], failures


def _is_verdict(resolve: Node) -> bool:
    """`resolve(false)` or `resolve("timeout")`. With `true` or nothing, living on is a success."""
    given = [each.form for each in arguments_of(resolve.parent)[:1] if call_of(resolve)]
    return any(isinstance(each, forms.Literal) and each.value is not True for each in given)


def _runs_any(flow: Flow, callback: Node, mentions: list[Node]) -> bool:
    functions = functions_called_by(flow, functions_in(flow.local, callback)) if mentions else []
    return any(mention is callback or mention.owner in functions for mention in mentions)


def _timers_calling(flow: Flow, function: Node, mentions: list[Node]) -> Iterator[Timer]:
    words = function.tree.nodes_of("setTimeout", function) if mentions else []
    for call in (call_of(word) or call_of(word.parent) for word in words):
        if call and call.owner is function and TIMERS & callee_paths(flow, call):
            if any(_runs_any(flow, callback, mentions) for callback in arguments_of(call)[:1]):
                yield Timer(flow, call)


def _rejects(timer: Timer) -> bool:
    return len(parameters_of(timer.call.owner)) > 1 and promise_around(timer.call.owner) is not None


def _may_kill_after(flow: Flow, waiting: list[Node], kills: list[Node]) -> bool:
    """Whether the functions that wait, their callers, or what those call, hold one of the kills."""
    callers = [mention.owner for function in waiting for mention in mentions_of(flow, function)]
    around = {each for each in (*waiting, *callers) if each.depth}
    if any(not kill.owner.depth for kill in kills):
        return True
    for _ in range(_DEEPEST_KILL):
        if any(not around.isdisjoint(kill.ancestry()) for kill in kills):
            return True
        kills = [each for function in {kill.owner for kill in kills} for each in mentions_of(flow, function)]
    return False


def _asks_to_end(flow: Flow, request: Use) -> bool:
    """A message to the child, in a promise that drops the handle once it is answered."""
    executor, handle = request.node.owner, request.node
    if request.member not in ("send", "stdin.write", "stdin.end") or not promise_around(executor):
        return False
    for _ in request.path:
        handle = getattr(handle.form, "target", handle)
    answered = {mention.owner for mention in _ways_to_settle(flow, executor, None)[0]} - {executor}
    return any(
        isinstance(form := each.form, forms.Assign)
        and last_name(form.target) == last_name(handle)
        and is_placeholder(written(form.target))
        for function in answered
        for each in nodes_in(function, ("assignment_expression",))
    )
