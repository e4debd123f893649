"""What a function's parameters receive, from one call or from all the calls in the file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow import sequences
from spawnlint.dataflow.forward import calls_using, member_uses, reach, times_named
from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.values import (
    ABSENT,
    Arguments,
    Closure,
    External,
    Field,
    Frame,
    Instance,
    Items,
    Many,
    OneOf,
    Partial,
    Pending,
    Reason,
    Record,
    Unknown,
    Value,
    Values,
    distinct,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import call_of, last_name, without_default

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.invocations import Invocation
    from spawnlint.syntax.forms import Node


class Callers:
    """The file's calls of a function. `are_all`: nothing suggests that there are others."""

    __slots__ = ("are_all", "calls")

    def __init__(self, calls: list[tuple[Node, Arguments]], are_all: bool) -> None:
        self.calls, self.are_all = calls, are_all


def received(flow: Flow, parameter: Node, frame: Frame | None) -> Values:
    """`parameter` may be the function itself, which stands for JavaScript's `arguments`."""
    function = parameter if isinstance(parameter.form, forms.Function) else parameter.parent
    if frame and frame.is_call:
        return distinct(_bound(flow, function, parameter, frame.arguments))
    if (given := _given_to_callback(flow, function, parameter, frame and frame.outer)) is not None:
        return given
    # An imported file's own calls say nothing about the call that the checked file makes.
    if (frame and frame.is_probe) or function.tree is not flow.tree:
        return _from_unseen_callers(flow, function, parameter, Reason.CALLER)
    if flow.call_depth > 1 and times_named(function) > flow.effort.mentions:
        return (Unknown(parameter, Reason.LIMIT),)
    values: list[Value] = []
    for callers in flow.ask(callers_of, function):
        for _, arguments in callers.calls:
            values += _bound(flow, function, parameter, arguments)
        reason = Reason.SPECULATIVE if callers.are_all else Reason.CALLER
        values += _from_unseen_callers(flow, function, parameter, reason)
    return distinct(values)


def _from_unseen_callers(flow: Flow, function: Node, parameter: Node, reason: Reason) -> Values:
    unseen = Unknown(parameter, reason, parameter)
    if isinstance(parameter.form, forms.Spread) and parameter.form.of_keywords:
        return tuple(_bound(flow, function, parameter, Arguments((), [Field(None, unseen)])))
    return (Many(unseen) if parameter.type == "list_splat_pattern" and reason is Reason.CALLER else unseen,)


def _given_to_callback(flow: Flow, function: Node, parameter: Node, frame: Frame | None) -> Values | None:
    call, form = function.parent.form, function.form
    if not isinstance(call, forms.Call) or not isinstance(call.callee.form, forms.Member):
        return None
    if (
        not isinstance(form, forms.Function)
        or call.arguments[:1] != [function]
        or form.parameters[:1] != [parameter]
    ):
        return None
    receiver = call.callee.form.target
    match flow.language.methods.get(last_name(call.callee)):
        case "each" | "map":
            return sequences.elements(flow, Pending(receiver, frame), parameter)
        case "then" if isinstance(inner := receiver.form, forms.Call) and inner.callee.type == "import":
            return flow.values(receiver)
    return None


def _name_of(parameter: Node) -> str:
    return last_name(without_default(parameter))


def _is_rest(parameter: Node) -> bool:
    return isinstance(without_default(parameter).form, forms.Spread)


def _bound(flow: Flow, function: Node, parameter: Node, arguments: Arguments) -> Iterator[Value]:
    assert isinstance(function.form, forms.Function)
    parameters = function.form.parameters
    if isinstance(parameter.form, forms.Spread) and parameter.form.of_keywords:
        named = [Field(name, None) for other in parameters if (name := _name_of(other))]
        yield Record(parameter, [*arguments.keywords, *named])
        return
    index = 0 if parameter is function else parameters.index(parameter)
    is_by_name_only = any(
        _is_rest(other) or other.type == "keyword_separator" for other in parameters[:index]
    )
    for items in sequences.expand(flow, arguments.positional):
        if parameter is function or _is_rest(parameter):
            yield sequences.rest(items, index, parameter) if index else Items(parameter, items)
            continue
        value = ABSENT if is_by_name_only else sequences.item(items, index, parameter)
        if arguments.keywords and (value is ABSENT or type(unedited(value)) is Unknown):
            found = flow.lookup(Record(parameter, arguments.keywords), _name_of(parameter))
            value = OneOf(tuple(each.value if each.value is not ABSENT else value for each in found))
        yield from flow.force(value)


def callers_of(flow: Flow, function: Node) -> tuple[Callers]:
    assert isinstance(function.form, forms.Function)
    name = function.form.name
    owner = class_around(function) if name and name.text == flow.language.constructor else None

    def is_wanted(value: Value) -> bool:
        if type(value) is Partial:
            return any(map(is_wanted, flow.force(value.target)))
        return (type(value) is Closure and value.node is function) or (
            type(value) is Instance and value.is_class and value.node is owner
        )

    if owner:
        # Only the class's name is followed: its instances look the same, and go everywhere.
        class_name = getattr(owner.form, "name", None)
        aliases = flow.places.variable(class_name).reads if class_name else []
    else:
        aliases = reach(flow, _mentions_of(flow, function, name), is_wanted)
    calls, is_passed_on = [], False
    for alias in aliases:
        made = [
            (call, each.arguments)
            for call in calls_using(flow, alias)
            for each in _of(flow, call)
            if is_wanted(each.target)
        ]
        calls += made
        is_passed_on = is_passed_on or not (made or _stays_here(alias))
    calls = list({id(arguments): (call, arguments) for call, arguments in calls}.values())
    is_script = flow.language.name == "python" and any(not call.owner.depth for call, _ in calls)
    is_private = is_script or not flow.language.is_public(function)
    return (Callers(calls, bool(calls) and is_private and not is_passed_on),)


def _of(flow: Flow, call: Node) -> tuple[Invocation, ...]:
    """A call that is itself a spawn is reported as one, and not again inside a stand-in for it."""
    found = flow.invocations(call)
    is_spawn = any(type(each.target) is External and flow.names.api(each.target.path) for each in found)
    return () if is_spawn else found


def _stays_here(alias: Node) -> bool:
    above = alias.parent.form
    if isinstance(alias.form, forms.Assign) and alias.parent.form is forms.OTHER:
        return True
    if isinstance(above, forms.Assign):
        return isinstance(above.target.form, forms.Name)
    is_definition = isinstance(alias.form, forms.Function) or isinstance(above, forms.Function)
    return bool(call_of(alias)) or (is_definition and not isinstance(above, forms.Call | forms.Jump))


def _mentions_of(flow: Flow, function: Node, name: Node | None) -> list[Node]:
    mentions = [function]
    if name and isinstance(name.form, forms.Name):
        mentions.append(name)
    owner = class_around(function)
    if name and owner and owner.owner is function.owner:
        mentions += member_uses(flow, name.text)
    return mentions
