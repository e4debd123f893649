"""What a write puts into a variable, and what a read gets out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow import classes, exports, feasibility, members, mutations, sequences
from spawnlint.dataflow.declared_types import narrowed_parameter, narrowed_to_class
from spawnlint.dataflow.places import Place
from spawnlint.dataflow.values import (
    ABSENT,
    NUMBER,
    QUOTED,
    Closure,
    Edited,
    External,
    Field,
    Frame,
    Instance,
    Items,
    Many,
    OneOf,
    Pending,
    Record,
    Splat,
    Text,
    Unknown,
    Value,
    Values,
    condensed,
    distinct,
    frame_of,
    is_falsy,
    is_speculative,
    pending_key,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.annotations import declared_types
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import call_of, member_of, site_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow


def read_name(flow: Flow, node: Node, name: str, frame: Frame | None) -> Values:
    place = flow.places.variable(node)
    if place.writes:
        values = read(flow, place, node, frame)
    elif name == "arguments" and node.owner.depth:
        while node.owner.type == "arrow_function":
            node = node.owner
        return flow.parameter(node.owner, frame_of(node.owner, frame))
    elif name in flow.language.builtins or name in flow.names.globals:
        return (External(name),)
    elif name in flow.names.installable and (path := flow.names.installed_in(node.tree).get(name)):
        return (External(path),)
    elif flow.language.name == "python" and (imported := exports.star_imported(flow, node.tree, name)):
        return imported
    elif name == "exports" or not member_of(node):
        values = with_edits(flow, (Unknown(node),), place, None, node, None)
    else:
        values = (Unknown(node),)
    if name in flow.names.distinctive and any(
        members.is_injected(v) and not is_speculative(v) for v in values
    ):
        return (*values, External(flow.names.distinctive[name]))
    return values


def read(flow: Flow, place: Place, use: Node, frame: Frame | None) -> Values:
    """The values of the definitions that reach `use`. For a field, `frame` is the constructor's."""
    values: list[Value] = []
    frame = frame_of(place.home, frame) if place.home else frame
    writes = place.writes_before(use)
    for write in feasible_writes(flow, writes, use, frame) if len(writes) > 1 and frame else writes:
        given = flow.assigned(
            write, frame if frame and _function_that_runs(write) is frame.function else None
        )
        if given == (ABSENT,) and len(place.writes) == 1 and _has_no_value(write):
            # `declare const`, or a field that is set from outside
            given = narrowed_to_class(flow, write, declared_types(write.parent), (Unknown(write),))
        values += with_edits(flow, given, place, write, use, frame)
    return condensed(values) if writes else (Unknown(use),)


def _function_that_runs(write: Node) -> Node:
    """A function's name is inside its node, but is bound by the function around it."""
    form = write.parent.form
    return write.parent.owner if isinstance(form, forms.Function) and write is form.name else write.owner


def feasible_writes(flow: Flow, writes: list[Node], use: Node, frame: Frame) -> list[Node]:
    """The reaching definitions, latest first, that this call of the function runs and does not kill.

    In `if shell: cmd = " ".join(cmd)`, a call with `shell=True` leaves only that one.
    """
    feasible = []
    for write in writes:
        is_in_frame = write.owner is frame.function
        if not is_in_frame or feasibility.can_run(flow, write, frame):
            feasible.append(write)
            if is_in_frame and use.owner is write.owner:
                if feasibility.has_surely_run(flow, site_of(write), use, frame):
                    break
    return feasible or writes


def _has_no_value(write: Node) -> bool:
    return isinstance(form := write.parent.form, forms.Assign) and form.value is None


def with_edits(
    flow: Flow, values: Values, place: Place, write: Node | None, use: Node, frame: Frame | None
) -> Values:
    """`values` as they are at `use`, with the mutations that the file makes to what the place holds.

    After `options = {}; options["input"] = data`, a read gives the empty record wrapped in `Edited`.
    """

    def can_change(value: Value) -> bool:
        value = unedited(value)
        if type(value) in (External, Unknown) and not flow.is_thorough:
            return False  # only options and callees gain from a change to what is unknown
        if type(value) is External:  # finding every use of a module is costly, and none serves as options
            return not (member_of(use) or flow.names.leads_to_api(value.path))
        return type(value) in (Record, Items, Many, Unknown) or (type(value) is Text and value.is_sum)

    changeable = [] if call_of(use) else [value for value in values if can_change(value)]
    if not changeable:
        return values
    is_edited = any(flow.ask(mutations.may_be_edited, place))
    since = write and site_of(write)

    def as_of_use(value: Value) -> Value:
        if type(value) is Edited and since and since.contains(value.use) and value.use.parent is since:
            # `alias = options`: later changes through either name reach both.
            value = Edited(value.base, value.place, value.since, use, value.frame)
        return Edited(value, place, since, use, frame) if is_edited else value

    changed = {value: as_of_use(value) for value in changeable}
    return tuple(changed.get(value, value) for value in values)


def assigned(flow: Flow, target: Node, frame: Frame | None) -> Values:
    """What a target, or a part of a pattern, is given."""
    parent = target.parent
    if isinstance(target.form, forms.Imported):
        return exports.imported_name(flow, target.form, target)
    match parent.form:
        case forms.Assign(value=None):
            return (ABSENT,)
        case forms.Assign(value=Node() as value, operator="" | "with"):
            return narrowed_to_class(flow, target, declared_types(parent), flow.values(value, frame))
        case forms.Assign(value=Node() as value, operator=operator) if operator != "as":
            return _augmented(flow, target, operator, Pending(value, frame), frame)
        case forms.Function(name=name) if target is name:
            return (Closure(parent, frame),)
        case forms.Function(receiver=receiver) if target is receiver:
            return (classes.receiver(parent, frame) or Unknown(target),)
        case forms.Function():
            return narrowed_parameter(flow, target, flow.parameter(target, frame))
        case forms.Class():
            return (Instance(parent, is_class=True),)
        case forms.Loop(source=Node() as source):
            return sequences.elements(flow, Pending(source, frame), target)
        case forms.Default(value=default):
            given = flow.assigned(parent, frame)
            if default and default.type in ("integer", "number"):  # as good as an annotation
                given = tuple(
                    NUMBER if type(each) is Unknown and not each.is_speculative else each for each in given
                )
            if default and any(_may_be_absent(value) for value in given):
                return distinct(
                    (*(value for value in given if value is not ABSENT), *flow.values(default, frame))
                )
            return given
        case forms.Spread():
            return flow.assigned(parent, frame)
        case forms.Mapping(entries=entries):
            return _from_mapping(flow, target, entries, frame)
        case forms.Array(items=items):
            return distinct(_from_array(flow, target, items.index(target), frame))
    return (Unknown(target),)


def _may_be_absent(value: Value) -> bool:
    value = unedited(value)
    return (
        value in (ABSENT, NUMBER, QUOTED)
        or type(value) is Many
        or (type(value) is Unknown and not value.is_speculative)
    )


def _augmented(flow: Flow, target: Node, operator: str, right: Pending, frame: Frame | None) -> Values:
    if not isinstance(target.form, forms.Name):
        before: Value = Unknown(target)
    else:
        before = Pending(target, frame)  # evaluating the target of an augmented assignment reads it
    if operator == "+":
        return (Text([before, right], is_sum=True),)
    if operator == "|":
        return (Record(target.parent, [Field(None, before), Field(None, right)]),)
    if operator in ("or", "??"):
        return distinct((*(value for value in flow.force(before) if not is_falsy(value)), *flow.force(right)))
    return (NUMBER,) if operator in ("-", "*") else (Unknown(target),)


def _from_mapping(flow: Flow, target: Node, entries: list[forms.Entry], frame: Frame | None) -> Values:
    whole = flow.assigned(target.parent, frame)
    key = next((entry.key for entry in entries if entry.value is target), None)
    if key is not None:
        return members.member(flow, whole, pending_key(key, frame), target)
    taken = [Field(pending_key(entry.key, frame), None) for entry in entries if entry.key is not None]
    return (Record(target, [Field(None, OneOf(whole)), *taken]),)


def _from_array(flow: Flow, target: Node, index: int, frame: Frame | None) -> Iterator[Value]:
    for items in sequences.expand(flow, [Splat(OneOf(flow.assigned(target.parent, frame)))]):
        if isinstance(target.form, forms.Spread):
            yield sequences.rest(items, index, target)
        else:
            yield from flow.force(sequences.item(items, index, target))
