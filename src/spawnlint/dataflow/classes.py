"""The members of the project's classes, and of their instances."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow import budget
from spawnlint.dataflow.declared_types import narrowed_to_class
from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.values import Arguments, Closure, Frame, Instance, Unknown, Value, Values, distinct
from spawnlint.syntax import forms
from spawnlint.syntax.annotations import declared_types
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.places import Place
    from spawnlint.syntax.forms import Node


def member(flow: Flow, instance: Instance, key: str, use: Node) -> Values:
    """Empty where neither the class nor a base of the project's defines it."""
    values = (
        Closure(value.node, value.frame, instance) if type(value) is Closure and _is_method(value) else value
        for place in flow.ask(_definitions, instance.node, key)
        for value in flow.read(place, use, instance.frame)
    )
    return through_getters(flow, distinct(values)) or flow.ask(_annotated_field, instance.node, key)


def _annotated_field(flow: Flow, owner: Node, key: str) -> Values:
    """In a Python class, `git: Git` binds nothing, but tells what a dataclass or a subclass puts there."""
    if flow.language.name != "python" or not flow.is_thorough:
        return ()
    tree = owner.tree
    for offset in (at for at in tree.find(key, owner) if tree.code.startswith(b":", at + len(key.encode()))):
        statement = tree.at(offset).parent
        if statement.type == "assignment" and statement.owner is owner.owner:
            values = narrowed_to_class(flow, statement, declared_types(statement), (Unknown(statement),))
            return tuple(value for value in values if type(value) is Instance)
    inherited = (base.node for base in bases(flow, owner) if type(base) is Instance)
    return distinct(value for base in inherited for value in flow.ask(_annotated_field, base, key))


def receiver(method: Node, frame: Frame | None) -> Instance | None:
    """What a Python method gets as `self`, or as `cls`."""
    given = frame and frame.receiver
    if not (owner := given.node if given else class_around(method)):
        return None
    if is_decorated(method, "classmethod"):
        return Instance(owner, is_class=True)
    return given if given and not given.is_class else Instance(owner)


def is_decorated(function: Node, *names: str) -> bool:
    above = function.parent
    decorators = above.children()[:-1] if above.type == "decorated_definition" else []
    return any(last_name(name) in names for each in decorators for name in each.children())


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
