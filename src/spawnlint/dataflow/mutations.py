"""Changes that a file makes to a mapping or a list after creating it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from spawnlint.dataflow import budget, feasibility
from spawnlint.dataflow.timeline import Timeline
from spawnlint.dataflow.values import (
    Closure,
    Edited,
    External,
    Field,
    Frame,
    OneOf,
    Pending,
    Splat,
    Unknown,
    Value,
    is_falsy,
    pending_arguments,
    pending_key,
)
from spawnlint.source.text import Region
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.control import conditions_of
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import access_at, call_of, last_name, member_of, without_default

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.places import Place

EVERY_KEY = Value()
# A mutation of one of these keys is also sought inside the functions that the mapping is passed to.
_OPTIONS = frozenset({"input", "stdio", "stdin", "stdout", "stderr", "shell", "timeout"})


class Edit:
    """Sets or removes `fields`, or appends `items`.

    A weak update may not happen. One that `is_default` sets a key only where it is missing.
    """

    __slots__ = ("fields", "is_default", "is_weak", "items", "site")

    def __init__(
        self,
        site: Node,
        fields: Sequence[Field] = (),
        items: Sequence[Value] = (),
        is_weak: bool = False,
        is_default: bool = False,
    ) -> None:
        self.site, self.fields, self.items = site, fields, items
        self.is_weak, self.is_default = is_weak, is_default


def may_be_edited(flow: Flow, place: Place) -> tuple[bool]:
    """A quick answer that needs nothing evaluated."""

    def may_edit(read: Node) -> bool:
        if access := member_of(read):
            return any(True for _ in _member_edits(flow, access, None))
        form = read.parent.form
        return isinstance(form, forms.Assign) or (isinstance(form, forms.Call) and read is not form.callee)

    return (any(map(may_edit, place.reads)),)


def edits_of(flow: Flow, place: Place, frame: Frame | None, callees: int) -> tuple[Edit, ...]:
    """The mutations made through a place, its aliases, and up to `callees` functions that it is passed to.

    `alias = options; alias.update(input=text)` is an edit of `options`.
    """
    return tuple(
        edit
        for read in place.reads
        for edit in _edits_at(flow, read, frame if read.owner is place.home else None, callees)
    )


def edits_before_use(
    flow: Flow, value: Edited, key: str | None, is_final: Callable[[Edit], bool] = lambda _: False
) -> tuple[list[Edit], bool]:
    """Those that can touch a key or, with no key, add items. See `Timeline.latest`."""

    def can_run(edit: Edit) -> bool:
        return edit.site.owner is not value.place.home or feasibility.can_run(flow, edit.site, value.frame)

    for timeline in flow.ask(_timeline, value.place, value.frame, key):
        edits, is_settled = timeline.latest(
            value.use, lambda edit: can_run(edit) and is_final(edit), value.since
        )
        return list(filter(can_run, edits)), is_settled
    # Finding the edits needs this very value.
    return [Edit(value.use, [Field(None, Unknown(value.use))], is_weak=True)], False


def _timeline(flow: Flow, place: Place, frame: Frame | None, key: str | None) -> tuple[Timeline[Edit]]:
    def is_relevant(edit: Edit) -> bool:
        if key is None:
            return bool(edit.items)
        return any(field.key == key or not isinstance(field.key, str) for field in edit.fields)

    relevant = filter(is_relevant, flow.ask(edits_of, place, frame, 2 if key in _OPTIONS else 0))
    return (
        Timeline(
            flow, place.home, [(_effective_site(edit, key), edit) for edit in relevant], budget.MOST_MUTATIONS
        ),
    )


def _effective_site(edit: Edit, key: str | None) -> Node:
    """After `if "input" in options: del options["input"]` the key is gone either way."""
    if key and all(field.value is None for field in edit.fields):
        for test, holds in conditions_of(edit.site):
            branch = next((above for above in test.ancestry() if isinstance(above.form, forms.Branch)), None)
            if holds and branch and branch.contains(edit.site) and names_key(test, key):
                return branch
    return edit.site


def names_key(test: Node, key: str) -> bool:
    """Whether a condition has the key as a string of its own, or as a member."""
    return any(
        access_at(node, key) or any(getattr(each.form, "value", None) == key for each in (node, node.parent))
        for node in test.tree.nodes_of(key, test)
    )


def _edits_at(flow: Flow, read: Node, frame: Frame | None, callees: int) -> Iterator[Edit]:
    parent = read.parent
    if access := member_of(read):
        yield from _member_edits(flow, access, frame)
    elif isinstance(form := parent.form, forms.Call):
        if read is not form.callee:
            yield from _argument_edits(flow, parent, form, read, frame, callees)
    elif isinstance(form, forms.Assign) and read is form.value and isinstance(form.target.form, forms.Name):
        alias = flow.places.variable(form.target)
        if len(alias.writes) == 1:
            yield from flow.ask(edits_of, alias, frame, callees)


def _member_edits(flow: Flow, access: Node, frame: Frame | None) -> Iterator[Edit]:
    assert isinstance(access.form, forms.Member)
    raw_key, site = access.form.key, access.parent
    key = _literal_key(raw_key, frame)
    span = (
        Region(access.tree.source, access.end - len(raw_key.encode(errors="replace")), access.end)
        if isinstance(raw_key, str)
        else raw_key.region
    )
    match site.form:
        case forms.Assign(target=target, value=Node() as value, operator=operator) if access is target:
            yield Edit(site, [Field(key, Pending(value, frame), span)], is_weak=bool(operator))
        case forms.Array() if isinstance(above := site.parent.form, forms.Assign) and site is above.target:
            yield Edit(site.parent, [Field(key, Pending(access, frame), span)])
        case forms.Operation(operator="delete"):
            yield Edit(site, [Field(key, None)])
        case forms.Array() if site.parent.type == "delete_statement":
            yield Edit(site, [Field(key, None)])
        case forms.Call() as call if call_of(access):
            yield from _method_edits(flow.language.methods.get(last_name(access)), site, call, frame)


def _literal_key(key: str | Node, frame: Frame | None) -> str | Value:
    if isinstance(key, Node) and isinstance(form := key.form, forms.Literal):
        return str(form.value)
    return pending_key(key, frame)


def _method_edits(behaviour: str | None, site: Node, call: forms.Call, frame: Frame | None) -> Iterator[Edit]:
    if behaviour is None:
        return
    arguments = pending_arguments(call, frame)
    match behaviour, call.arguments:
        case Behaviour.UPDATE, _:
            yield Edit(site, [*(Field(None, value) for value in arguments.positional), *arguments.keywords])
        case Behaviour.SET | Behaviour.SETDEFAULT, [key, value]:
            field = Field(_literal_key(key, frame), Pending(value, frame), key.region)
            yield Edit(site, [field], is_default=behaviour is Behaviour.SETDEFAULT)
        case Behaviour.POP, [key, *_]:
            yield Edit(site, [Field(_literal_key(key, frame), None)])
        case Behaviour.CLEAR, []:
            yield Edit(site, [Field(EVERY_KEY, None)])
        case Behaviour.APPEND, [_, *_]:
            yield Edit(site, items=arguments.positional)
        case Behaviour.EXTEND, [_]:
            yield Edit(site, items=[Splat(arguments.positional[0])])


def _argument_edits(
    flow: Flow, site: Node, call: forms.Call, read: Node, frame: Frame | None, callees: int
) -> Iterator[Edit]:
    """Changes by a function to which the value is passed: `Object.assign`, or one of this file's."""
    if not callees and last_name(getattr(call.callee.form, "target", site)) not in ("Object", "Reflect"):
        return
    for function in flow.values(call.callee, frame):
        if type(function) is External and call.arguments and call.arguments[0] is read:
            fields = fields_given(flow, flow.language.functions.get(function.path, ""), call, frame)
            yield from [Edit(site, fields)] if fields else []
        elif callees and type(function) is Closure and (name := _parameter_for(function.node, call, read)):
            if frame and function.node in frame.stack:
                continue  # each round would have a new frame, so the solver would see no cycle
            inside = Frame(function, pending_arguments(call, frame), frame)
            for edit in edits_of(flow, flow.places.variable(name), inside, callees - 1):
                is_conditional = any(True for _ in conditions_of(edit.site))
                yield Edit(site, edit.fields, edit.items, edit.is_weak or is_conditional, edit.is_default)


def _parameter_for(function: Node, call: forms.Call, argument: Node) -> Node | None:
    """The plain parameter that receives an argument, by its position or its keyword."""
    parameters = function.form.parameters if isinstance(function.form, forms.Function) else []
    names = map(without_default, parameters)
    keyword = next((entry.key for entry in call.keywords if entry.value is argument), None)
    position = call.arguments.index(argument) if argument in call.arguments else None
    for index, name in enumerate(names):
        if isinstance(name.form, forms.Name) and (index == position or name.form.name == keyword):
            return name
    return None


def fields_given(flow: Flow, behaviour: str, call: forms.Call, frame: Frame | None) -> list[Field]:
    """The fields that a library function puts on its first argument."""
    match behaviour, call.arguments:
        case Behaviour.ASSIGN, _:
            sources = pending_arguments(call, frame).positional[1:]
            return [Field(None, source) for source in sources]
        case Behaviour.DEFINE, [_, key, value]:
            return [Field(Pending(key, frame), Pending(value, frame), key.region)]
        case Behaviour.DESCRIBE, [_, key, descriptor]:
            # Node copies its options, which drops a property that is not enumerable.
            flags = (flow.force(each.value) for each in flow.lookup(Pending(descriptor, frame), "enumerable"))
            if not all(is_falsy(flag) for values in flags for flag in values):
                found = flow.lookup(Pending(descriptor, frame), "value")
                described = OneOf(
                    tuple(each.value if each.region else Pending(descriptor, frame) for each in found)
                )
                return [Field(Pending(key, frame), described, key.region)]
    return []
