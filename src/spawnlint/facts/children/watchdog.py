"""Node's timers, be they set directly or by a sleep, and those of them that kill a child."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import Walk, callee_paths, promise_around
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import External, Pending, unedited
from spawnlint.facts.functions import (
    arguments_of,
    callee_of,
    calls_in,
    mentions_of,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import call_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.children.child import Child
    from spawnlint.syntax.forms import Node

TIMERS = {"setTimeout", "timers.setTimeout"}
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
        for site in kill.own_trace:
            timers += _timers_running(flow, site.owner)
            races = (race for race in races_in(flow, site.owner) if race.end <= site.start)
            timers += (each for race in races if waits_for_end(child, race) for each in timers_in(flow, race))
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
        if TIMERS & callee_paths(flow, call):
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
            if len(timers := [call for call in calls if TIMERS & callee_paths(flow, call)]) == len(calls):
                yield from (Timer(flow, call, None if is_direct else site) for call in timers)


def races_in(flow: Flow, function: Node) -> list[Node]:
    words = (word.parent for word in function.tree.nodes_of("race", function) if word.owner is function)
    return [word.parent for word in words if "Promise.race" in callee_paths(flow, word.parent)]


def _runners(race: Node) -> list[Node]:
    return [item for each in arguments_of(race)[:1] for item in getattr(each.form, "items", [])]


def timers_in(flow: Flow, race: Node) -> Iterator[Timer]:
    return (timer for runner in _runners(race) for timer in _timers_behind(flow, runner))


def waits_for_end(child: Child, race: Node) -> bool:
    return is_in_race(child.flow, {listener.promise for listener in child.end_listeners}, race)


def is_in_race(flow: Flow, promises: set[Node | None], race: Node) -> bool:
    return any(made in promises for runner in _runners(race) for made in (runner, *_promises(flow, runner)))
