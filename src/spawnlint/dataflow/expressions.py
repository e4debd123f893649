"""What an expression can be."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from spawnlint.dataflow import budget, feasibility, library, members, sequences, variables
from spawnlint.dataflow.classes import constructed, is_decorated
from spawnlint.dataflow.declared_types import narrowed_to_class
from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.texts import constant_strings, formatted
from spawnlint.dataflow.values import (
    ABSENT,
    FALSE,
    NUMBER,
    Closure,
    Constant,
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
    Text,
    Unknown,
    Value,
    Values,
    condensed,
    distinct,
    frame_of,
    is_falsy,
    is_nothing,
    pending_fields,
    pending_items,
    pending_key,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.annotations import return_types
from spawnlint.syntax.damage import note_damage_in
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import binder_of, call_of, is_augmented

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow


def evaluate(flow: Flow, node: Node, frame: Frame | None) -> Values:
    form = node.form
    if type(form) in _CAN_BE_TARGETS and binder_of(node) and not is_augmented(node):
        return flow.assigned(node, frame)
    handler = _HANDLERS.get(type(form))
    return handler(flow, node, form, frame) if handler else (Unknown(node),)


def _this(flow: Flow, node: Node, form: forms.This, frame: Frame | None) -> Values:
    function = node.owner
    while function.type == "arrow_function":
        function = function.owner
    owner = class_around(node)
    if owner and (function.parent.parent is owner or not owner.contains(function)):
        if form.is_super:
            return library.bases_of(flow, owner)
        method = frame_of(function, frame)
        return ((method and method.receiver) or Instance(owner),)
    return (
        flow.values(function.parent) if isinstance(function.parent.form, forms.Mapping) else (Unknown(node),)
    )


def _member(flow: Flow, node: Node, form: forms.Member, frame: Frame | None) -> Values:
    containers = flow.values(form.target, frame)
    if node.type == "subscript" and any(
        (type(each) is External and flow.names.api(each.path)) or _is_base(node, each) for each in containers
    ):
        return containers  # type arguments, as in `Popen[bytes]`
    if isinstance(form.key, Node) and form.key.type == "slice":
        is_list = all(
            getattr(each, "path", "") == "sys.argv" or sequences.is_list(flow, each) for each in containers
        )
        return (
            (Many(OneOf(sequences.elements(flow, OneOf(containers), node))),) if is_list else (Unknown(node),)
        )
    values = members.member(flow, containers, pending_key(form.key, frame), node)
    is_nested_place = (
        isinstance(form.target.form, forms.Name) and isinstance(form.key, str) and not call_of(node)
    )
    if is_nested_place and any(type(unedited(value)) in (Record, Unknown) for value in containers):
        place = flow.places.inner(flow.places.variable(form.target), str(form.key))
        return variables.with_edits(flow, values, place, None, node, frame)
    return values


def _is_base(node: Node, value: Value) -> bool:
    return type(value) is Instance and isinstance(node.parent.form, forms.Class)


def _call(flow: Flow, node: Node, form: forms.Call, frame: Frame | None) -> Values:
    if feasibility.is_type_test(form) and (holds := feasibility.outcome(flow, node, frame)) is not None:
        return (Constant(holds),)
    if isinstance(form, forms.TaggedTemplate):
        return (Unknown(node),)
    if (modelled := library.result(flow, node, form, frame)) is not None:
        return modelled
    values: list[Value] = []
    for call in flow.invocations(node, frame):
        match call.target:
            case External() if call.binds_options:
                values.append(call.as_partial())
            case External(path=path) if not call.is_deferred:
                values.append(External(path + "()", node))
            case Closure(node=function) if not call.is_deferred and node.type != "new_expression":
                is_deep = frame and (len(frame.stack) >= budget.MOST_FRAME_DEPTH or function in frame.stack)
                values += flow.returned(
                    function, None if is_deep else Frame(call.target, call.arguments, frame)
                )
            case Instance(is_class=True):
                values.append(constructed(flow, call.target, call.arguments, frame))
            case _:
                values.append(Unknown(node, getattr(call.target, "reason", Reason.OPAQUE)))
    return condensed(values) or (Unknown(node),)


def returned(flow: Flow, function: Node, frame: Frame | None) -> Values:
    """What a call of a function gives or, for a context manager, what `with` binds."""
    return narrowed_to_class(flow, function, return_types(function), _results(flow, function, frame))


def _results(flow: Flow, function: Node, frame: Frame | None) -> Values:
    form = function.form
    if not isinstance(form, forms.Function):
        return (Unknown(function),)
    if form.body.form is not forms.BLOCK:
        return flow.values(form.body, frame)
    if is_decorated(function, "contextmanager", "asynccontextmanager"):
        yields = [node for node in function.tree.nodes_of("yield", form.body) if node.type == "yield"]
        yielded = (each for node in yields if node.owner is function for each in node.children())
        return distinct(value for each in yielded for value in flow.values(each, frame)) or (ABSENT,)
    found = function.tree.nodes_of("return", form.body)
    jumps = [
        (node, node.form) for node in found if node.owner is function and isinstance(node.form, forms.Jump)
    ]
    results = [
        jump.value for node, jump in jumps if len(jumps) == 1 or feasibility.can_run(flow, node, frame)
    ]
    if not results:  # a stub, an abstract method or a generator
        return (Unknown(function),)
    return distinct(
        value for result in results for value in (flow.values(result, frame) if result else (ABSENT,))
    )


def _chain(node: Node, operator: str) -> list[Node]:
    """The operands of `a + b + c …`, without recursing: real code has chains of hundreds."""
    operands, pending = [], [node]
    while pending:
        node = pending.pop()
        form = node.form
        if isinstance(form, forms.Operation) and form.operator == operator and len(form.operands) > 1:
            pending.extend(reversed(form.operands))
        else:
            operands.append(node)
    return operands


def _operation(flow: Flow, node: Node, form: forms.Operation, frame: Frame | None) -> Values:
    match form.operator, form.operands:
        case "await" | ",", [*_, last]:
            return flow.values(last, frame)
        case "+", [_, _]:
            return (Text([Pending(operand, frame) for operand in _chain(node, "+")], is_sum=True),)
        case "|", [_, _] if flow.language.name == "python":
            return (Record(node, [Field(None, Pending(operand, frame)) for operand in _chain(node, "|")]),)
        case "and", [first, last]:
            holds = feasibility.outcome(flow, first, frame)
            return distinct(
                (*(() if holds else (FALSE,)), *(() if holds is False else flow.values(last, frame)))
            )
        case "not" | "==" | "!=" | "in" | "not in", _:
            holds = feasibility.outcome(flow, node, frame)
            return (Unknown(node) if holds is None else Constant(holds),)
        case "or" | "??", [_, _]:
            return _first_given(flow, _chain(node, form.operator), form.operator, frame)
        case "%", [template, arguments] if flow.language.name == "python":
            return _percent(flow, node, Pending(template, frame), Pending(arguments, frame))
        case "/", [left, right] if flow.language.name == "python":  # as likely to be a path as a number
            return (Text([Pending(left, frame), Constant("/"), Pending(right, frame)]),)
        case "-", [Node(form=forms.Literal(value=int(number)))]:
            return (Constant(-number),)
        case "+" | "-" | "*" | "/" | "//" | "%" | "**" | "<<" | ">>" | "&" | "|" | "++" | "--", _:
            return (NUMBER,)
    return (Unknown(node),)


def _first_given(flow: Flow, operands: list[Node], operator: str, frame: Frame | None) -> Values:
    """`a or b`, and `a ?? b`. Where `a` is sure to be given, `b` is not evaluated."""
    is_passed_over = is_falsy if operator == "or" else is_nothing
    values: list[Value] = []
    for operand in operands[:-1]:
        possible = flow.values(operand, frame)
        given = [value for value in possible if not is_passed_over(value)]
        values += given
        may_miss = isinstance(form := operand.form, forms.Member) and isinstance(form.key, Node)  # `a[key]`
        is_given = possible and len(given) == len(possible) and not may_miss
        if is_given and all(type(each) in _ALWAYS_GIVEN for each in given):
            return distinct(values)
    return distinct((*values, *flow.values(operands[-1], frame)))


def _percent(flow: Flow, node: Node, template: Pending, arguments: Pending) -> Values:
    def argument(which: int | str) -> Value:
        if isinstance(which, str):
            return OneOf(tuple(found.value for found in flow.lookup(arguments, which)))
        given = list(map(unedited, flow.force(arguments)))
        if not any(type(each) is Items for each in given):
            return arguments
        return OneOf(
            tuple(
                sequences.item(sequences.expand(flow, each.items)[0], which, node)
                if type(each) is Items
                else each
                for each in given
            )
        )

    templates = constant_strings(flow, template)
    return tuple(formatted(text, "%", argument) for text in templates) or (Unknown(node),)


def _branch(flow: Flow, node: Node, form: forms.Branch, frame: Frame | None) -> Values:
    values: list[Value] = []
    pending = [node]
    while pending:
        arm = pending.pop()
        if isinstance(branch := arm.form, forms.Branch):
            holds = branch.test and feasibility.outcome(flow, branch.test, frame)
            pending += reversed(
                branch.arms if holds is None else branch.arms[:1] if holds else branch.arms[1:]
            )
        else:
            values += flow.values(arm, frame)
    return distinct(values)


def _assignment(flow: Flow, node: Node, form: forms.Assign, frame: Frame | None) -> Values:
    return flow.assigned(form.target, frame)


def _template(flow: Flow, node: Node, form: forms.Template, frame: Frame | None) -> Values:
    return (Text([Constant(part) if isinstance(part, str) else Pending(part, frame) for part in form.parts]),)


def _mapping(flow: Flow, node: Node, form: forms.Mapping, frame: Frame | None) -> Values:
    note_damage_in(node)
    return (Record(node, pending_fields(form.entries, frame)),)


_ALWAYS_GIVEN = (Constant, Closure, Partial, Instance)
_CAN_BE_TARGETS = frozenset(
    {forms.Name, forms.Imported, forms.Member, forms.Mapping, forms.Array, forms.Spread, forms.Default}
)
_HANDLERS: dict[type[forms.Form], Callable[[Flow, Node, Any, Frame | None], Values]] = {
    forms.Name: lambda flow, node, form, frame: variables.read_name(flow, node, form.name, frame),
    forms.Literal: lambda flow, node, form, frame: (ABSENT if form.value is ... else Constant(form.value),),
    forms.Array: lambda flow, node, form, frame: (Items(node, pending_items(form.items, frame)),),
    forms.Comprehension: lambda flow, node, form, frame: (Many(Pending(form.element, frame)),),
    forms.Spread: lambda flow, node, form, frame: flow.values(form.value, frame),
    forms.Function: lambda flow, node, form, frame: (Closure(node, frame),),
    forms.Class: lambda flow, node, form, frame: (Instance(node, is_class=True),),
    forms.Template: _template,
    forms.Mapping: _mapping,
    forms.This: _this,
    forms.Member: _member,
    forms.Call: _call,
    forms.Operation: _operation,
    forms.Branch: _branch,
    forms.Assign: _assignment,
}
