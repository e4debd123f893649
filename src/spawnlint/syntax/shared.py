"""Lowerings for the constructs that the grammars of both languages shape alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from spawnlint.syntax import forms
from spawnlint.syntax.forms import OTHER, Form, Node

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

_SPELLINGS = {"!": "not", "&&": "and", "||": "or", "===": "==", "!==": "!="}


def first_child(raw: RawNode) -> RawNode | None:
    for child in raw.named_children:
        if not child.is_extra:
            return child
    return None


def lower_with(form: Callable[..., Form], *fields: str) -> Callable[[Node], Form]:
    """A lowering that builds `form` from fields, any of which broken code may lack."""

    def lower(node: Node) -> Form:
        parts = [node.field(field) for field in fields]
        return form(*parts) if all(parts) else OTHER

    return lower


def _operator(node: Node) -> str:
    raw = node.raw.child_by_field_name("operator")
    return raw.type if raw else "="


def operation(node: Node) -> Form:
    operator = _operator(node)
    return forms.Operation(_SPELLINGS.get(operator, operator), node.children())


def assignment(node: Node) -> Form:
    target, operator = node.field("left"), _operator(node)[:-1]
    return forms.Assign(target, node.field("right"), _SPELLINGS.get(operator, operator)) if target else OTHER


def array(node: Node) -> Form:
    return forms.Array(node.children())


def spread(node: Node, of_keywords: bool = False) -> Form:
    children = node.children()
    return forms.Spread(children[0], of_keywords) if children else OTHER


def number(node: Node) -> Form:
    text = node.text.rstrip("nlLjJ")
    try:
        return forms.Literal(int(text, 0) if text.isalnum() and "e" not in text.lower() else float(text))
    except ValueError:
        return forms.Literal(1)  # a spelling of the other language: all that matters is that it is a number


def jump(keyword: str) -> Callable[[Node], Form]:
    return lambda node: forms.Jump(keyword, next(iter(node.children()), None))


def lower_branch(node: Node) -> Form:
    test, *arms = node.children()
    return forms.Branch(test, arms)
