"""Following a value back one copy at a time.

`Flow.values` goes straight to what a value is. Guards and names belong to the expressions on the way.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow import feasibility, sequences
from spawnlint.dataflow.library import results_of
from spawnlint.dataflow.parameters import callers_of
from spawnlint.dataflow.values import (
    ABSENT,
    Arguments,
    Closure,
    Frame,
    Instance,
    Pending,
    Reason,
    Record,
    Unknown,
    Value,
    frame_of,
    is_nothing,
    is_speculative,
    unedited,
)
from spawnlint.dataflow.variables import feasible_writes
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import binder_of, is_augmented, last_name, without_default

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow

_DEEPEST_CALL = 6
_MOST_CALLERS = 30


def copied_from(flow: Flow, value: Pending) -> list[Value] | None:
    """What an expression or a target is a plain copy of, or None if it is something more.

    In `b = a or "x"; f(b)`, the last `b` is a copy of the first, and that of `a or "x"`, and that of both.
    """
    node, frame = value.node, value.frame
    if is_target(node):
        return _given_to(flow, node, frame)
    match node.form:
        case forms.Name():
            place = flow.places.variable(node)
            frame = frame_of(place.home, frame)
            writes = place.writes_before(node) if place.writes else []
            writes = feasible_writes(flow, writes, node, frame) if len(writes) > 1 and frame else writes
            inside = [(write, frame if write.owner is place.home else None) for write in writes]
            return [each for write, at in inside for each in _written(flow, write, at)] or None
        case forms.Branch(test=Node() as test, arms=[first, second]):
            holds = feasibility.outcome(flow, test, frame)
            return [Pending(arm, frame) for arm in (first, second) if holds in (None, arm is first)]
        case forms.Operation(operator="or", operands=[first, _]) if feasibility.outcome(flow, first, frame):
            return [Pending(first, frame)]
        case forms.Operation(operator="or" | "??", operands=nodes):
            return [Pending(each, frame) for each in nodes]
        case forms.Operation(operator="await" | "," | "and", operands=[*_, last]) | forms.Spread(value=last):
            return [Pending(last, frame)]
        case forms.Assign(value=Node() as given, operator=""):
            return [Pending(given, frame)]
        case forms.Member(target=container, key=str(key)):
            return _fields(flow, Pending(container, frame), key) or _attributes(
                flow, container, frame, key, node
            )
        case forms.Call() as call:
            return _result(flow, node, call, frame)
    return None


def is_target(node: Node) -> bool:
    return binder_of(node) is not None and not is_augmented(node)


def _written(flow: Flow, write: Node, frame: Frame | None) -> tuple[Value, ...]:
    return flow.assigned(write, frame) if is_augmented(write) else (Pending(write, frame),)


def _given_to(flow: Flow, target: Node, frame: Frame | None) -> list[Value] | None:
    match target.parent.form:
        case forms.Assign(value=Node() as given, operator="" | "with"):
            return [Pending(given, frame)]
        case forms.Default(value=default):
            passed = flow.values(target.parent, frame)
            is_used = default and any(each is ABSENT or type(unedited(each)) is Unknown for each in passed)
            return [
                Pending(target.parent, frame),
                *([Pending(default, frame)] if default and is_used else []),
            ]
        case forms.Mapping(entries=entries):
            keys = [each.key for each in entries if each.value is target and isinstance(each.key, str)]
            return _fields(flow, Pending(target.parent, frame), keys[0]) if keys else None
        case forms.Function(parameters=parameters) if target in parameters and not _is_rest(target):
            return _arguments_for(flow, target, parameters, frame)
    return None


def _fields(flow: Flow, container: Value, key: str) -> list[Value] | None:
    """What is written under a key, if the container is sure to be an object in view."""
    records = [each for each in flow.force(container) if not is_nothing(each) and not is_speculative(each)]
    if not records or any(type(unedited(each)) is not Record for each in records):
        return None
    found = [each for record in records for each in flow.lookup(record, key)]
    return (
        [each.value for each in found] if all(each.region or each.value is ABSENT for each in found) else None
    )


def _attributes(flow: Flow, container: Node, frame: Frame | None, key: str, use: Node) -> list[Value] | None:
    """The assignments to `self.key` or `this.key`, where the class itself makes them."""
    match flow.values(container, frame):
        case (Instance(node=owner, frame=made),) if writes := flow.places.field(owner, key).writes_before(
            use
        ):
            if all(
                isinstance(write.parent.form, forms.Assign)
                and write.owner.depth
                and owner.contains(write.owner)
                for write in writes
            ):
                inside = [
                    (write, made if made and made.function is write.owner else None) for write in writes
                ]
                return [each for write, at in inside for each in _written(flow, write, at)]
    return None


def _is_rest(parameter: Node) -> bool:
    return isinstance(without_default(parameter).form, forms.Spread) or parameter.type == "keyword_separator"


def _arguments_for(
    flow: Flow, parameter: Node, parameters: list[Node], frame: Frame | None
) -> list[Value] | None:
    function, index = parameter.parent, parameters.index(parameter)

    def given(arguments: Arguments) -> Iterator[Value]:
        named = flow.lookup(Record(parameter, arguments.keywords), last_name(without_default(parameter)))
        yield from (found.value for found in named if found.value is not ABSENT)
        if not any(map(_is_rest, parameters[:index])):
            yield from (
                sequences.item(items, index, None) for items in sequences.expand(flow, arguments.positional)
            )

    if frame and frame.function is function and frame.is_call:
        return list(given(frame.arguments))
    if isinstance(function.parent.form, forms.Call):
        return None  # a callback
    if (frame and frame.function is function and frame.is_probe) or function.tree is not flow.tree:
        return None  # the callers in view are judged apart
    (callers,) = flow.ask(callers_of, function)
    if not callers.calls or len(callers.calls) > _MOST_CALLERS:
        return None
    unseen = Unknown(parameter, Reason.SPECULATIVE if callers.are_all else Reason.CALLER)
    return [*(each for _, arguments in callers.calls for each in given(arguments)), unseen]


def _result(flow: Flow, node: Node, call: forms.Call, frame: Frame | None) -> list[Value] | None:
    if frames := frames_of(flow, node, frame):
        results = [(result, inner) for inner in frames for result in results_of(inner.function)]
        return [Pending(*each) for each in results if feasibility.can_run(flow, *each)] or None
    if isinstance(callee := call.callee.form, forms.Member):
        if flow.language.methods.get(last_name(call.callee)) is Behaviour.SAME:
            return [Pending(callee.target, frame)]
    is_same = flow.language.functions.get(path_of(flow, call.callee, frame)) is Behaviour.SAME
    return [Pending(call.arguments[0], frame)] if is_same and call.arguments else None


def frames_of(flow: Flow, call: Node, frame: Frame | None) -> list[Frame]:
    """A frame for each function that a call can run, if all of them are in view."""
    stack, frames = frame.stack if frame else (), []
    for each in flow.invocations(call, frame):
        if type(target := each.target) is Unknown and target.is_speculative:
            continue
        if (
            type(target) is not Closure
            or each.is_deferred
            or target.node in stack
            or len(stack) > _DEEPEST_CALL
        ):
            return []
        frames.append(Frame(target, each.arguments, frame))
    return frames


def path_of(flow: Flow, node: Node, frame: Frame | None) -> str:
    """The dotted path of what an expression names in a library, or an empty string."""
    return next((path for value in flow.values(node, frame) if (path := getattr(value, "path", ""))), "")
