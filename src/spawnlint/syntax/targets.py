"""Telling a name that is written from one that is read."""

from __future__ import annotations

from spawnlint.syntax import forms
from spawnlint.syntax.forms import Node


def binder_of(node: Node) -> Node | None:
    """The assignment, definition, loop, handler or import that writes to `node`, if one does."""
    while True:
        parent = node.parent
        form = parent.form
        kind = type(form)
        if kind is forms.Call or kind is forms.Member or form is forms.OTHER:
            return None
        match form:
            case forms.Assign(target=target) | forms.Loop(target=target) | forms.Handler(target=target):
                return parent if node is target else None
            case forms.Function(name=name, parameters=parameters, receiver=receiver):
                return parent if node is name or node is receiver or node in parameters else None
            case forms.Class(name=name):
                return parent if node is name else None
            case forms.Import():
                return parent
            case forms.Default(target=target) if node is target:
                node = parent
            case forms.Mapping() if parent.type != "object_pattern":
                return None
            case forms.Mapping(entries=entries) if all(entry.key is not node for entry in entries):
                node = parent
            case forms.Array() | forms.Spread():
                node = parent
            case _:
                return None


def is_augmented(target: Node) -> bool:
    """Whether a target is read before it is written, as by `+=`."""
    return isinstance(form := target.parent.form, forms.Assign) and form.operator not in ("", "with", "as")


def parts_of(pattern: Node) -> list[Node]:
    """The targets directly inside a pattern."""
    match pattern.form:
        case forms.Default(target=inner) | forms.Spread(value=inner):
            return [inner]
        case forms.Array(items=items):
            return items
        case forms.Mapping(entries=entries):
            return [entry.value for entry in entries]
    return []


def last_name(node: Node) -> str:
    """What a name or a member is called, or an empty string."""
    form = node.form
    if isinstance(form, forms.Member):
        key = form.key
        if isinstance(key, Node):
            return str(key.form.value) if isinstance(key.form, forms.Literal) else ""
        return key
    if isinstance(form, forms.Operation) and form.operator == "," and form.operands:
        return last_name(form.operands[-1])
    return form.name if isinstance(form, forms.Name) else ""


def call_of(callee: Node) -> Node | None:
    """The call whose callee this is."""
    form = callee.parent.form
    return callee.parent if isinstance(form, forms.Call) and form.callee is callee else None


def member_of(target: Node) -> Node | None:
    """The member access whose target this is."""
    form = target.parent.form
    return target.parent if isinstance(form, forms.Member) and form.target is target else None


def access_at(node: Node, key: str) -> Node | None:
    """The access of member `key` in which a token is the key."""
    for above in (node, node.parent, node.parent.parent):
        if (
            isinstance(form := above.form, forms.Member)
            and last_name(above) == key
            and not (node is not above and form.target.contains(node))
        ):
            return above
    return None


def site_of(write: Node) -> Node:
    """The code that has run once a write has taken effect."""
    binder = binder_of(write) or write
    form = binder.form
    is_definition = isinstance(form, forms.Function | forms.Class) and write is form.name
    takes_effect_at_end = isinstance(form, forms.Assign) or (
        is_definition and binder.type.endswith("definition")
    )
    return binder if takes_effect_at_end else write


def without_default(parameter: Node) -> Node:
    """`limit`, in `limit=10`."""
    return parameter.form.target if isinstance(parameter.form, forms.Default) else parameter
