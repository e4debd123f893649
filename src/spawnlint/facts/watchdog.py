"""Timers that kill a Node child, or that give up waiting for it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.dataflow.forward import parameters_of
from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import Walk, callee_paths, functions_in, promise_around
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import External, Pending, unedited
from spawnlint.facts.functions import (
    arguments_of,
    callee_of,
    calls_in,
    functions_called_by,
    mentions_of,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import call_of, last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.child import Child
    from spawnlint.syntax.forms import Node

_TIMERS = {"setTimeout", "timers.setTimeout"}
_SLEEPS = {"timers/promises.setTimeout", "timers.promises.setTimeout", "timers/promises.scheduler.wait"}
_LONGEST_GRACE = 5000  # milliseconds


class Timer:
    """`call` sets it. `site` is where the program asks for it: that call, or one of a sleep function."""

    def __init__(self, flow: Flow, call: Node, site: Node | None = None) -> None:
        self._flow, self.call, self.site = flow, call, site or call
        self.region, self.head = self.site.region, callee_of(self.site).region

    @property
    def is_sleep(self) -> bool:
        return self.site is not self.call or bool(_SLEEPS & callee_paths(self._flow, self.call))

    @property
    def is_released(self) -> bool:
        """It may be cleared or unref'd: something takes the timer, or the sleep has options."""
        if _SLEEPS & callee_paths(self._flow, self.call):
            return any(
                isinstance(each.form, forms.Mapping | forms.Name) for each in arguments_of(self.call)[1:]
            )
        statement = self.call.parent.parent.raw
        if any(raw.type == "using" for raw in (*statement.children[:2], *self.call.parent.raw.children[:1])):
            return True
        return any(use.kind is not Move.TESTED for use in Walk(self._flow).from_value(self.call))

    @property
    def is_grace_period(self) -> bool:
        """A short one that is set only once another timer has fired, as from SIGTERM to SIGKILL."""
        delays = [constants(self._flow.local, Pending(each, None)) for each in arguments_of(self.call)[1:2]]
        is_short = any(found and all(_is_within_grace(each) for each in found) for found in delays)
        return is_short and any(_timers_running(self._flow, self.site.owner))


def _is_within_grace(delay: object) -> bool:
    return isinstance(delay, int | float) and delay <= _LONGEST_GRACE


def watchdogs(child: Child) -> list[Timer]:
    """The timers after which the child is killed."""
    flow, timers = child.flow, list[Timer]()
    for kill in (*(each for each in child.possible_kills if each.name != "pid"), *child.kills_by_pid):
        if kill.name == "kill.bind":
            timers += _timers_given(flow, kill.site)
        for site in kill.trace[len(child.stack) :] or kill.trace:
            timers += _timers_running(flow, site.owner)
            races = (race for race in _races_in(flow, site.owner) if race.end <= site.start)
            timers += (
                each for race in races if _waits_for_end(child, race) for each in _timers_in(flow, race)
            )
    return list({timer.site: timer for timer in timers}.values())


def _timers_running(flow: Flow, function: Node, callers: int = 1) -> Iterator[Timer]:
    for mention in mentions_of(flow, function):
        if not call_of(mention):
            yield from _timers_given(flow, mention)
        elif callers:
            yield from _timers_running(flow, mention.owner, callers - 1)


def _timers_given(flow: Flow, callback: Node) -> Iterator[Timer]:
    """The timer of `setTimeout(callback)` or of `sleep(…).then(callback)`."""
    call = callback.parent
    if arguments_of(call)[:1] == [callback]:
        if _TIMERS & callee_paths(flow, call):
            yield Timer(flow, call)
        elif isinstance(form := callee_of(call).form, forms.Member) and form.key == "then":
            yield from _timers_behind(flow, form.target)


def _promises(flow: Flow, node: Node) -> Iterator[Node]:
    """The library calls, such as `new Promise(…)`, whose result an expression is, or is chained to."""
    while isinstance(form := callee_of(node).form, forms.Member) and form.key in ("then", "catch", "finally"):
        node = form.target
    for value in map(unedited, flow.values(node)):
        if type(value) is External and value.call:
            yield from _promises(flow, value.call) if value.path.endswith(".then()") else [value.call]


def _timers_behind(flow: Flow, promise: Node) -> Iterator[Timer]:
    """The timer of a promise that only sleeps."""
    site = promise
    while isinstance(form := callee_of(site).form, forms.Member) and form.key in ("then", "catch"):
        site = form.target
    for made in _promises(flow, promise):
        is_direct = site is made or not isinstance(site.form, forms.Call)
        if _SLEEPS & callee_paths(flow, made):
            yield Timer(flow, made, None if is_direct else site)
        for executor in filter(promise_around, arguments_of(made)[:1]):
            calls = [call for call in calls_in(executor) if call.owner is executor]
            if len(timers := [call for call in calls if _TIMERS & callee_paths(flow, call)]) == len(calls):
                yield from (Timer(flow, call, None if is_direct else site) for call in timers)


def _races_in(flow: Flow, function: Node) -> list[Node]:
    words = (word.parent for word in function.tree.nodes_of("race", function) if word.owner is function)
    return [word.parent for word in words if "Promise.race" in callee_paths(flow, word.parent)]


def _runners(race: Node) -> list[Node]:
    return [item for each in arguments_of(race)[:1] for item in getattr(each.form, "items", [])]


def _timers_in(flow: Flow, race: Node) -> Iterator[Timer]:
    return (timer for runner in _runners(race) for timer in _timers_behind(flow, runner))


def _waits_for_end(child: Child, race: Node) -> bool:
    ends = {listener.promise for listener in child.end_listeners}
    return any(made in ends for runner in _runners(race) for made in _promises(child.flow, runner))


def timers_that_give_up(child: Child) -> Iterator[Timer]:
    """Those that end the wait for a child while nothing ends the child."""
    flow = child.flow
    kills = [site for kill in child.possible_kills for site in kill.trace[len(child.stack) :] or kill.trace]
    ends = [(each.trace, each.callback) for each in child.end_listeners]
    if child.call.api.gives is Gives.BUFFERED:
        ends += (((child.start,), each) for each in arguments_of(child.start)[1:][-1:])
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
        races = (race for each in {*waiting, child.start.owner} for race in _races_in(flow, each))
        losers = (timer for race in races if _waits_for_end(child, race) for timer in _timers_in(flow, race))
        timers += (timer for timer in losers if not kills or _rejects(timer))
        if timers and not (kills and (not is_for_end or _may_kill_after(flow, waiting, kills))):
            yield from timers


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
        if call and call.owner is function and _TIMERS & callee_paths(flow, call):
            if any(_runs_any(flow, callback, mentions) for callback in arguments_of(call)[:1]):
                yield Timer(flow, call)


def _rejects(timer: Timer) -> bool:
    return len(parameters_of(timer.call.owner)) > 1 and promise_around(timer.call.owner) is not None


def _may_kill_after(flow: Flow, waiting: list[Node], kills: list[Node]) -> bool:
    """Whether the functions that wait, their callers, or what those call, hold one of the kills."""
    callers = [mention.owner for function in waiting for mention in mentions_of(flow, function)]
    around = [each for each in dict.fromkeys((*waiting, *callers)) if each.depth]
    if any(not kill.owner.depth for kill in kills):
        return True
    return any(function.contains(kill) for function in functions_called_by(flow, around) for kill in kills)
