"""Where a run-time value comes from, and what it can still hold when it arrives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.catalog.origins import Origin
from spawnlint.dataflow import members, sequences
from spawnlint.dataflow.parameters import callers_of
from spawnlint.dataflow.quoting import ALL_HAZARDS, BY_QUOTING, Escaped, Hazards
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import (
    NUMBER,
    QUOTED,
    Closure,
    Constant,
    Edited,
    External,
    Instance,
    Items,
    Many,
    OneOf,
    Pending,
    Reason,
    Record,
    Splat,
    Text,
    Unknown,
    Value,
    is_speculative,
    unedited,
)
from spawnlint.facts import guesses
from spawnlint.facts.copies import copied_from, frames_of, is_target
from spawnlint.facts.guesses import Content
from spawnlint.facts.platform import runs_only_on_windows
from spawnlint.facts.taint.call_sources import from_call
from spawnlint.facts.taint.guards import ruled_out
from spawnlint.facts.taint.plain_types import has_plain_field, has_plain_type, is_enum
from spawnlint.facts.taint.trail import Source, Steps, Trail, from_library
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import call_of, last_name, member_of, without_default

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.values import Frame

_MOST_STEPS = 500
_CALLING_BACK = (Behaviour.EACH, Behaviour.MAP, Behaviour.FILTER, Behaviour.THEN)


def sources_of(flow: Flow, value: Value, hazards: Hazards = ALL_HAZARDS) -> list[Source]:
    """The sources through which a value, or an element of it, may hold some of `hazards`."""
    pending = [Trail(value, (), hazards, None, None)]
    sources: list[Source] = []
    seen: set[object] = set()
    while pending:
        trail = pending.pop()
        value = trail.value
        identity = (value.node, value.frame) if type(value) is Pending else value, trail.keys, trail.hazards
        if not trail.hazards or identity in seen:
            continue
        if len(seen) > _MOST_STEPS:
            return [*sources, trail.ends(Origin.UNKNOWN)]
        seen.add(identity)
        flow.spend(1)
        for step in (
            _from_expression(flow, value, trail) if type(value) is Pending else _from_value(flow, trail)
        ):
            if isinstance(step, Trail):
                pending.append(step)
            elif step.origin is not Origin.PLAIN and step.hazards:
                sources.append(step)
    return sources


def is_inert(value: Value) -> bool:
    return value is NUMBER or value is QUOTED or type(value) is Constant or is_speculative(value)


def is_arithmetic(text: Text) -> bool:
    literals = [part.node.form for part in text.parts if type(part) is Pending] if text.is_sum else []
    kinds = {type(form.value) if isinstance(form, forms.Literal) else type(form) for form in literals}
    return bool(kinds & {int, float}) and not kinds & {str, forms.Template}


def _from_value(flow: Flow, trail: Trail) -> Steps:
    value = trail.value
    names = [key for key in trail.keys if isinstance(key, str)]
    match unedited(value):
        case other if is_inert(other):
            pass
        case Unknown(reason=Reason.LIMIT):
            pass  # what was not followed is no reason for alarm
        case OneOf(values=values):
            yield from map(trail.to, values)
        case Splat(value=inner):
            yield trail.to(inner)
        case Escaped(text=text, removed=removed):
            yield trail.without(removed).to(text)
        case Text(parts=parts) as text if not (type(value) is Edited and sequences.is_list(flow, text)):
            yield from () if is_arithmetic(text) else map(trail.to, parts)
        case Items() | Many() | Text():
            yield from _from_list(flow, trail)
        case Record(fields=fields):
            yield from (
                _from_record(flow, trail, names) if names else (trail.to(f.value) for f in fields if f.value)
            )
        case External(call=Node() as call) if isinstance(call.form, forms.Call):
            yield trail.to(call)
        case External(path=path):
            yield from_library(trail, path, Origin.PLAIN)  # another module's constant is no reason for alarm
        case Unknown(node=Node() as node) if is_target(node) and isinstance(node.parent.form, forms.Function):
            yield from _from_callers(flow, node, trail)
        case Unknown(node=Node(form=forms.Call()) as node) if Text in map(
            type, flow.values(node, trail.frame)
        ):
            yield trail.ends(Origin.UNKNOWN)  # a part of that text, as in `"{}".format(*values)`
        case Unknown(node=Node() as node) if (
            type(node.form) in (forms.Call, forms.Member) or _is_variable(flow, node) or is_target(node)
        ):
            yield trail.to(node)
        case Unknown(node=Node() as node):
            yield trail.named(last_name(node)).ends(Origin.UNKNOWN)
        case Unknown() | Closure():
            yield trail.ends(Origin.UNKNOWN)
        case Instance(node=made) if is_enum(flow, made) or (names and has_plain_field(flow, made, names[0])):
            pass
        case other if names and (owner := getattr(other, "node", None)):  # a class or a module
            rest = trail.keys[trail.keys.index(names[0]) + 1 :]
            for held in members.member(flow, (other,), names[0], owner):
                is_unset = type(held) is Unknown and held.node is owner
                yield trail.ends(Origin.UNKNOWN) if is_unset else trail.to(held, rest)
        case _:
            yield trail.ends(Origin.UNKNOWN)


def _is_variable(flow: Flow, node: Node) -> bool:
    return isinstance(node.form, forms.Name) and bool(flow.places.variable(node).writes)


def _from_list(flow: Flow, trail: Trail) -> Steps:
    index = trail.keys[0] if trail.keys and isinstance(trail.keys[0], int) else None
    for items in sequences.expand(flow, [Splat(trail.value)]):
        if index is not None and not any(type(item) is Splat for item in items):
            yield trail.to(sequences.item(items, index, None), trail.keys[1:])
            continue
        for item in items:
            inner = unedited(item.value) if type(item) is Splat else item
            yield trail.to(inner.element if type(inner) is Many else inner)


def _from_record(flow: Flow, trail: Trail, names: list[str]) -> Steps:
    rest = trail.keys[trail.keys.index(names[0]) + 1 :]
    record = unedited(trail.value)
    assert type(record) is Record
    found = flow.lookup(trail.value, names[0])
    yield from (trail.to(each.value, rest) for each in found if each.region)
    if not any(each.region for each in found) or any(
        type(each.value) is Unknown and not each.region for each in found
    ):
        # It may be in a spread, or this record is a table whose key was only known at run time.
        nested = [each.value for each in record.fields if each.value]
        yield from (
            trail.to(each.value) for each in record.fields if each.value and not isinstance(each.key, str)
        )
        yield from (
            trail.to(v) for each in nested for v in flow.local.force(each) if type(unedited(v)) is Record
        )


def _from_callers(flow: Flow, parameter: Node, trail: Trail) -> Steps:
    """What callers that are not in view may pass for a parameter."""
    function = parameter.parent
    if receiver := _receiver_feeding(flow, parameter):
        yield trail.to(receiver)
        return
    name = last_name(without_default(parameter))
    if guesses.is_request(name) and trail.keys:
        yield trail.ends(Origin.THIRD_PARTY)
        return
    if has_plain_type(flow, parameter, trail.keys):
        return
    has_calls = function.tree is not flow.tree or any(each.calls for each in flow.ask(callers_of, function))
    if trail.content is Content.TOKEN:
        # An id or a mode is plain in the program's own objects, and unseen callers are like those in view.
        is_field = trail.keys and name and not guesses.is_input(name)
        if has_calls or is_field or _is_constructor(flow, function):
            return
    source = trail.ends(Origin.CALLER)
    source.is_member = bool(trail.keys)
    source.has_known_callers = has_calls or getattr(parameter.form, "value", None) is not None
    yield source


def _is_constructor(flow: Flow, function: Node) -> bool:
    name = function.field("name")
    return name is not None and name.text == flow.language.constructor


def _receiver_feeding(flow: Flow, parameter: Node) -> Node | None:
    """`names`, for the parameter of the callback in `names.forEach(name => …)`."""
    function = parameter.parent
    match function.parent.form:
        case forms.Call(
            callee=Node(form=forms.Member(target=receiver, key=str(method))), arguments=[first, *_]
        ):
            calls_back = method == "find" or flow.language.methods.get(method) in _CALLING_BACK
            is_first = first is function and getattr(function.form, "parameters", [])[:1] == [parameter]
            return receiver if calls_back and is_first else None
    return None


def _from_expression(flow: Flow, value: Pending, trail: Trail) -> Steps:
    node, frame = value.node, value.frame
    form = node.form
    values = flow.values(node, frame)
    if all(map(is_inert, values)):
        return
    if isinstance(node.parent.form, forms.Assign) and is_target(node):
        if has_plain_type(flow, node.parent, trail.keys):
            return
    if isinstance(form, forms.Name | forms.Member) and not is_target(node):
        trail = trail.without(ruled_out(flow, value))
    if isinstance(form, forms.Name | forms.Member):
        trail = trail.named(last_name(node))
    is_changed = any(
        type(each) is Edited and type(unedited(each)) in (Items, Record, Many, Text) for each in values
    )
    if isinstance(form, forms.Name) and any(getattr(each, "path", "") == "Map()" for each in values):
        if stored := _stored_in(flow, node):
            yield from map(trail.to, stored)
            return
    if isinstance(form, forms.Call) and last_name(form.callee) == "toString" and form.arguments:
        if constants(flow, Pending(form.arguments[0], frame)) in (("hex",), ("base64",), ("base64url",)):
            return
    if isinstance(form, forms.Call) and is_trusted_to_quote(flow, node, form, frame):
        trail = trail.without(BY_QUOTING)
    if not is_changed and (copies := copied_from(flow, value)) is not None:
        yield from (trail.to(each) for each in copies if not is_for_windows(flow, each, node))
    elif is_target(node):
        yield from _from_pattern(flow, node, values, trail)
    elif isinstance(form, forms.Member) and not is_changed:
        keys = (form.key,) if isinstance(form.key, str) else constants(flow, Pending(form.key, frame))
        yield from (trail.inside(form.target, key) for key in keys or (None,))
    elif isinstance(form, forms.Call):
        yield from from_call(flow, node, form, values, trail)
    elif node.type == "meta_property":
        yield from_library(trail, node.text, Origin.PLAIN)
    else:
        yield from _onward(node, values, trail)


def _stored_in(flow: Flow, name: Node) -> list[Node]:
    """The values that are put in a `Map` by name."""
    accesses = filter(None, map(member_of, flow.places.variable(name).reads))
    calls = (call.form for access in accesses if last_name(access) == "set" and (call := call_of(access)))
    return [value for call in calls if isinstance(call, forms.Call) for value in call.arguments[1:2]]


def is_for_windows(flow: Flow, copied: Value, use: Node) -> bool:
    """Whether a value is made only on Windows, for a use that is not. Quoting differs there."""
    return (
        type(copied) is Pending
        and runs_only_on_windows(flow, copied.node)
        and not runs_only_on_windows(flow, use)
    )


def _onward(node: Node, values: tuple[Value, ...], trail: Trail) -> Steps:
    for value in values:
        is_stuck = (
            type(inner := unedited(value)) is Unknown and inner.node is node and not inner.is_speculative
        )
        yield trail.ends(Origin.UNKNOWN) if is_stuck else trail.to(value)


def _from_pattern(flow: Flow, target: Node, values: tuple[Value, ...], trail: Trail) -> Steps:
    parent = target.parent
    match parent.form:
        case forms.Loop(source=Node() as source):
            yield trail.to(source)
        case forms.Mapping(entries=entries):
            yield trail.inside(parent, next((entry.key for entry in entries if entry.value is target), None))
        case forms.Array(items=items):
            yield trail.inside(parent, None if isinstance(target.form, forms.Spread) else items.index(target))
        case forms.Spread():
            yield trail.to(parent)
        case forms.Function() if receiver := _receiver_feeding(flow, target):
            yield trail.to(receiver)
        case forms.Function():
            yield from map(trail.to, values)
        case _:
            yield from _onward(target, values, trail)


def is_trusted_to_quote(flow: Flow, node: Node, call: forms.Call, frame: Frame | None) -> bool:
    """Whether a function is named for shell quoting, and is out of view or has a loop."""
    if last_name(call.callee) == "map" and call.arguments:
        function = call.arguments[0]
        is_seen = any(type(each) is Closure for each in flow.values(function, frame))
        return not is_seen and guesses.quotes_for_shell(last_name(function))
    if not guesses.quotes_for_shell(last_name(call.callee)):
        return False
    functions = [inner.function for inner in frames_of(flow, node, frame)]
    return all(any(isinstance(e.form, forms.Loop) for e in f.tree.nodes_of("for", f)) for f in functions)
