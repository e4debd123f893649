"""What a type annotation says about a value that is otherwise unknown."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.values import (
    NUMBER,
    QUOTED,
    External,
    Instance,
    Many,
    Reason,
    Unknown,
    Value,
    Values,
    distinct,
)
from spawnlint.syntax import forms
from spawnlint.syntax.annotations import Type, declared_types

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

_NUMBER_TYPES = frozenset({"int", "float", "bool", "number", "boolean", "bigint"})
_LIST_TYPES = ("list", "List", "tuple", "Tuple", "Array", "ReadonlyArray")


def narrowed_parameter(flow: Flow, parameter: Node, values: Values) -> Values:
    """In `def stop(pid: int)`, what an unseen caller passes for `pid` is a number."""
    if not any(map(_is_unknown, values)) or not (types := declared_types(parameter)):
        return values
    return _narrowed(values, _plain_value(types, parameter) or _object(flow, types, parameter))


def narrowed_to_class(flow: Flow, declaration: Node, types: list[Type], values: Values) -> Values:
    """After `git: Git = registry.get(name)`, `git` has the methods of the project's class `Git`."""
    if not (types and flow.is_thorough and any(map(_is_unknown, values))):
        return values
    typed = _object(flow, types, declaration)
    return _narrowed(values, typed) if type(typed) is Instance else values


def _is_unknown(value: Value) -> bool:
    return type(value) is Unknown and not value.is_speculative


def _narrowed(values: Values, typed: Value | None) -> Values:
    return distinct(each for value in values for each in _as_type(value, typed)) if typed else values


def _as_type(value: Value, typed: Value) -> Values:
    """The parameter that a value came from stays known, since that is what makes its function a wrapper."""
    if type(value) is not Unknown or value.is_speculative:
        return (value,)
    if type(typed) is Many and type(typed.element) is Unknown:
        return (Many(Unknown(typed.element.node, value.reason, value.parameter)),)
    is_scalar = value.parameter and typed in (NUMBER, QUOTED)
    return (typed, Unknown(value.node, Reason.SPECULATIVE, value.parameter)) if is_scalar else (typed,)


def _plain_value(types: list[Type], parameter: Node) -> Value | None:
    names = {each.path[-1] for each in types}
    if names <= _NUMBER_TYPES:
        return NUMBER
    if names == {"Literal"}:
        return QUOTED  # one of a few constants
    if len(types) == 1 and types[0].path[-1] in _LIST_TYPES and (elements := types[0].arguments):
        is_numeric = all(each.path[-1] in _NUMBER_TYPES for each in elements)
        return Many(NUMBER if is_numeric else Unknown(parameter))
    return None


def _object(flow: Flow, types: list[Type], declaration: Node) -> Value | None:
    first, *members = types[0].path
    if len(types) > 1 or not first.isidentifier() or not types[0].path[-1].lstrip("_")[:1].isupper():
        return None
    tree = declaration.tree
    for write in tree.bindings.writes_in(tree.root, first)[:1]:
        values = flow.assigned(write, None)
        for name in members:
            values = flow.member(values, name, declaration)
        for value in values:
            if type(value) is Instance:
                return Instance(value.node)
            if flow.language.name != "python" and type(value) is External and _is_from_package(flow, write):
                return External(value.path + "()", declaration)  # its type shows it not to be Node's module
    return None


def _is_from_package(flow: Flow, name: Node) -> bool:
    form = name.form
    return isinstance(form, forms.Imported) and not form.path.startswith(
        (".", "@/", "~", "#", "child_process")
    )
