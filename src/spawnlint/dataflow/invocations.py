"""What a call runs, seen through `.call`, `.apply`, `bind`, `partial` and functions that call for you."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from spawnlint.dataflow import budget, classes, exports
from spawnlint.dataflow.values import (
    Arguments,
    Closure,
    Constant,
    External,
    Field,
    Frame,
    Instance,
    Items,
    Layer,
    OneOf,
    Partial,
    Pending,
    Record,
    Splat,
    Text,
    Value,
    is_nothing,
    pending_arguments,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node


class Invocation:
    """One function that a call may run. `spawnSync.call(null, "ls")` runs `spawnSync` with `"ls"`."""

    __slots__ = ("arguments", "binds_options", "function", "is_deferred", "target", "wrappers")

    def __init__(
        self,
        target: Value,
        arguments: Arguments,
        function: Node,
        wrappers: tuple[Layer, ...],
        is_deferred: bool,
    ) -> None:
        self.target, self.arguments = target, arguments
        self.function = function  # the expression that names what is run
        self.wrappers = wrappers  # the `Partial.wrapper` of each layer on the way
        self.is_deferred = is_deferred  # the call's result is not the function's
        self.binds_options = False  # as in `execa(options)`, which starts nothing and gives a function

    def as_partial(self) -> Partial:
        options = [*self.arguments.keywords, Field(None, self.arguments.positional[0])]
        return Partial(self.target, Arguments((), options), Layer.OPTIONS)


def resolve(flow: Flow, call: Node, frame: Frame | None) -> tuple[Invocation, ...]:
    form = call.form
    if not isinstance(form, forms.Call):
        return ()
    callee, arguments = form.callee, pending_arguments(form, frame)
    if isinstance(form, forms.TaggedTemplate):
        words = _words_of(form.arguments[0], frame)
        calls = _invoke(flow, Pending(callee, frame), words, callee, (), False)
        return tuple(each for each in calls if _is_api(flow, each.target))
    found: list[Invocation] = []
    if flow.language.compiler_helper(last_name(callee)):
        return ()  # `dataflow.library` knows what it does, and a bundle defines it far away
    if isinstance(callee.form, forms.Member):
        receiver, given = Pending(callee.form.target, frame), arguments.positional
        match flow.language.methods.get(last_name(callee)):
            case Behaviour.CALL:
                found += _indirect(flow, receiver, Arguments(given[1:]))
            case Behaviour.APPLY:
                found += _indirect(flow, receiver, Arguments([Splat(each) for each in given[1:2]]))
            case Behaviour.FORWARD if given:
                found += _indirect(flow, given[0], Arguments(given[1:], arguments.keywords), is_deferred=True)
            case Behaviour.FORWARD_SECOND if len(given) > 1:
                found += _indirect(flow, given[1], Arguments(given[2:]), is_deferred=True)
    return tuple(found or _invoke(flow, Pending(callee, frame), arguments, callee, (), False))


def _words_of(template: Node, frame: Frame | None) -> Arguments:
    """The program and the argument list that a library makes of a tagged template.

    ``$`git add ${path}` `` gives `"git"` and `["add", path]`.
    """
    form = template.form
    parts = form.parts if isinstance(form, forms.Template) else [str(getattr(form, "value", ""))]
    words: list[list[Value]] = [[]]
    for part in parts:
        if isinstance(part, str):
            first, *others = re.split(r"\s+", part)
            words[-1] += [Constant(first)] if first else []
            words += [[Constant(word)] if word else [] for word in others]
        else:
            words[-1].append(Pending(part, frame))
    values = [word[0] if len(word) == 1 else Text(word) for word in words if word]
    return Arguments([*values[:1], Items(template, values[1:])])


def _indirect(
    flow: Flow, function: Value, arguments: Arguments, is_deferred: bool = False
) -> list[Invocation]:
    """What another function, such as `apply` or `Thread`, calls on the caller's behalf."""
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
    wrappers: tuple[Layer, ...],
    is_deferred: bool,
) -> Iterator[Invocation]:
    """Unwraps each value of `callee` down to a real function, and gathers the arguments on the way.

    `partial(run, check=True)(argv)` invokes `run` with `argv` and `check=True`.
    """
    for target in map(unedited, flow.force(callee)):
        if type(target) is Partial:
            if len(wrappers) < budget.MOST_PARTIALS:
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
            yield Invocation(wrapped, arguments, function, (*wrappers, Layer.HELPER), is_deferred)
        elif type(target) is External and (forwarded := _forwarded(flow, target, arguments)):
            yield from forwarded
        elif not is_nothing(target):
            for each in _called_as(flow, target):
                invocation = Invocation(
                    each, _own_arguments(each, arguments, function), function, wrappers, is_deferred
                )
                invocation.binds_options = _binds_options(flow, each, arguments)
                yield invocation


def _called_as(flow: Flow, target: Value) -> Sequence[Value]:
    """What runs when a module, an object or a class with no constructor of its own is called."""
    if type(target) is External and target.module:
        return [unedited(each) for each in exports.member_of_module(flow, target, "default")] or [target]
    if type(target) is Instance and not target.is_class:
        return classes.methods(flow, target, "__call__") or [target]
    if type(target) is Instance and not classes.methods(flow, target, flow.language.constructor):
        inherited = (
            each for base in classes.bases(flow, target.node) for each in flow.ask(_apis_run_by, base)
        )
        return list(inherited) or [target]
    return [target]


def _apis_run_by(flow: Flow, base: Value) -> tuple[Value, ...]:
    return tuple(each for each in _called_as(flow, base) if _is_api(flow, each))


def _own_arguments(target: Value, arguments: Arguments, function: Node) -> Arguments:
    """`Base.method(self, argv)` passes the object itself, where `super().method(argv)` does not."""
    if type(target) is Closure:
        is_unbound = (
            target.receiver
            and target.receiver.is_class
            and getattr(target.node.form, "receiver", None)
            and not classes.is_decorated(target.node, "classmethod")
        )
    else:
        is_unbound = type(target) is External and target.path.endswith(".__init__")
    form = function.form
    if is_unbound and isinstance(form, forms.Member) and not isinstance(form.target.form, forms.Call):
        return Arguments(arguments.positional[1:], arguments.keywords)
    return arguments


def _binds_options(flow: Flow, target: Value, arguments: Arguments) -> bool:
    api = flow.names.api(target.path) if type(target) is External else None
    if not (api and api.binds_options and len(arguments.positional) == 1):
        return False
    return any(type(unedited(each)) is Record for each in flow.force(arguments.positional[0]))


def _forwarded(flow: Flow, target: External, arguments: Arguments) -> list[Invocation]:
    match flow.language.functions.get(target.path), arguments.positional:
        case Behaviour.APPLY, [function, _, listed]:
            return _indirect(flow, function, Arguments([Splat(listed)]))
        case Behaviour.FORWARD, [function, *given]:
            return _indirect(flow, function, Arguments(given, arguments.keywords), is_deferred=True)
        case Behaviour.THREAD, _:
            given_by_name = {field.key: field.value for field in arguments.keywords if field.value}
            listed, named = (given_by_name.get(name, OneOf(())) for name in ("args", "kwargs"))
            forwarded = Arguments([Splat(listed)], [Field(None, named)])
            return _indirect(flow, given_by_name.get("target", listed), forwarded, is_deferred=True)
    return []
