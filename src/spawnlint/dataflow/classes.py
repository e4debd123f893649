"""The members of the project's classes, and of their instances."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow import budget
from spawnlint.dataflow.values import Arguments, Closure, Frame, Instance, Value, Values, distinct
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.dataflow.places import Place
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node


def member(flow: Flow, instance: Instance, key: str, use: Node) -> Values:
    """Empty where neither the class nor a base of the project's defines it."""
    values = (
        Closure(value.node, value.frame, instance) if type(value) is Closure and _is_method(value) else value
        for place in flow.ask(_definitions, instance.node, key)
        for value in flow.read(place, use, instance.frame)
    )
    return through_getters(flow, distinct(values))


def _is_method(function: Closure) -> bool:
    return function.receiver is None and function.frame is None


def _definitions(flow: Flow, owner: Node, key: str) -> tuple[Place, ...]:
    place = flow.places.field(owner, key)
    if place.writes:
        return (place,)
    inherited = (base.node for base in bases(flow, owner) if type(base) is Instance)
    return tuple(place for base in inherited for place in flow.ask(_definitions, base, key))


def bases(flow: Flow, owner: Node) -> Values:
    assert isinstance(owner.form, forms.Class)
    return distinct(value for base in owner.form.bases for value in flow.values(base))


def methods(flow: Flow, instance: Instance, name: str) -> list[Closure]:
    return [each for each in member(flow, instance, name, instance.node) if type(each) is Closure]


def constructed(flow: Flow, of_class: Instance, arguments: Arguments, caller: Frame | None) -> Instance:
    """An instance whose fields have what this construction gives them."""
    instance = Instance(of_class.node)
    if not (caller and len(caller.stack) >= budget.MOST_FRAME_DEPTH):
        for constructor in methods(flow, instance, flow.language.constructor)[:1]:
            instance.frame = Frame(constructor, arguments, caller)
    return instance


def through_getters(flow: Flow, values: Values) -> Values:
    result: list[Value] = []
    for value in values:
        is_getter = type(value) is Closure and getattr(value.node.form, "is_getter", False)
        result += flow.returned(value.node, value.frame) if is_getter and type(value) is Closure else (value,)
    return tuple(result)
