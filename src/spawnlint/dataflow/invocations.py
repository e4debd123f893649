"""What a call runs, seen through `.call`, `.apply`, `bind`, `partial` and functions that call for you."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import (
    Arguments,
    Closure,
    External,
    Field,
    Frame,
    OneOf,
    Partial,
    Pending,
    Splat,
    Value,
    is_nothing,
    pending_arguments,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node

_MOST_LAYERS = 20


class Invocation:
    __slots__ = ("arguments", "function", "is_deferred", "target", "wrappers")

    def __init__(
        self,
        target: Value,
        arguments: Arguments,
        function: Node,
        wrappers: tuple[str, ...],
        is_deferred: bool,
    ) -> None:
        self.target, self.arguments = target, arguments
        self.function = function  # the expression that names what is run
        self.wrappers = wrappers  # the `Partial.wrapper` of each layer on the way
        self.is_deferred = is_deferred  # the call's result is not the function's


def resolve(flow: Flow, call: Node, frame: Frame | None) -> tuple[Invocation, ...]:
    form = call.form
    if not isinstance(form, forms.Call):
        return ()
    callee, arguments = form.callee, pending_arguments(form, frame)
    found: list[Invocation] = []
    if flow.language.compiler_helper(last_name(callee)):
        return ()  # `dataflow.library` knows what it does, and a bundle defines it far away
    if isinstance(callee.form, forms.Member):
        receiver, given = Pending(callee.form.target, frame), arguments.positional
        match flow.language.methods.get(last_name(callee)):
            case "call":
                found += _indirect(flow, receiver, Arguments(given[1:]))
            case "apply":
                found += _indirect(flow, receiver, Arguments([Splat(each) for each in given[1:2]]))
            case "forward" if given:
                found += _indirect(flow, given[0], Arguments(given[1:], arguments.keywords), is_deferred=True)
            case "forward-second" if len(given) > 1:
                found += _indirect(flow, given[1], Arguments(given[2:]), is_deferred=True)
    return tuple(found or _invoke(flow, Pending(callee, frame), arguments, callee, (), False))


def _indirect(
    flow: Flow, function: Value, arguments: Arguments, is_deferred: bool = False
) -> list[Invocation]:
    if type(function) is not Pending:
        return []
    calls = _invoke(flow, function, arguments, function.node, (), is_deferred)
    return [call for call in calls if type(call.target) is Closure or _is_api(flow, call.target)]


def _is_api(flow: Flow, target: Value) -> bool:
    return type(target) is External and bool(
        flow.names.api(target.path) or flow.names.configured(target.path)
    )


def _invoke(
    flow: Flow,
    callee: Value,
    arguments: Arguments,
    function: Node,
    wrappers: tuple[str, ...],
    is_deferred: bool,
) -> Iterator[Invocation]:
    for target in map(unedited, flow.force(callee)):
        if type(target) is Partial:
            if len(wrappers) < _MOST_LAYERS:
                flow.spend(10)
                held = target.arguments
                joined = Arguments(
                    [*held.positional, *arguments.positional], [*held.keywords, *arguments.keywords]
                )
                yield from _invoke(
                    flow, target.target, joined, function, (*wrappers, target.wrapper), is_deferred
                )
        elif type(target) is External and target.path.endswith("." + flow.names.ready_made):
            wrapped = External(flow.names.ready_made_api)
            yield Invocation(wrapped, arguments, function, (*wrappers, "helper"), is_deferred)
        elif type(target) is External and (forwarded := _forwarded(flow, target, arguments)):
            yield from forwarded
        elif not is_nothing(target):
            yield Invocation(target, arguments, function, wrappers, is_deferred)


def _forwarded(flow: Flow, target: External, arguments: Arguments) -> list[Invocation]:
    match flow.language.functions.get(target.path), arguments.positional:
        case "apply", [function, _, listed]:
            return _indirect(flow, function, Arguments([Splat(listed)]))
        case "forward", [function, *given]:
            return _indirect(flow, function, Arguments(given, arguments.keywords), is_deferred=True)
        case "thread", _:
            given_by_name = {field.key: field.value for field in arguments.keywords if field.value}
            listed, named = (given_by_name.get(name, OneOf(())) for name in ("args", "kwargs"))
            forwarded = Arguments([Splat(listed)], [Field(None, named)])
            return _indirect(flow, given_by_name.get("target", listed), forwarded, is_deferred=True)
    return []
