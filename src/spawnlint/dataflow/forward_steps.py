"""One step forwards: where the value of an expression goes next, as far as syntax tells.

`forward` and `forward_uses` repeat this step, and resolve the moves that need names or calls looked up.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto

from spawnlint.dataflow.places import class_around
from spawnlint.syntax import forms
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import last_name

_STATEMENTS = ("expression_statement", "assert_statement", "global_statement", "nonlocal_statement")
_ASSIGNMENT_EXPRESSIONS = ("assignment", "assignment_expression", "named_expression")


class Move(Enum):
    """What happens to a value. Each comment says which node the step leads to."""

    BOUND = auto()  # the target that it is written to
    COPIED = auto()  # an expression with the same value, such as `await value`
    CHOSEN = auto()  # an expression that gives it or another: `value or other`
    PICKED = auto()  # a member of it, by an access or by a pattern
    WRAPPED = auto()  # the literal that holds it
    SPREAD = auto()  # the `...value` or `*value`
    CALLED = auto()  # the call
    PASSED = auto()  # the call that it is an argument of
    RETURNED = auto()  # the function
    ITERATED = auto()  # the loop's target
    TESTED = auto()  # the operation, branch or loop that looks at it
    ENTERED = auto()  # the `with`
    SHOWN = auto()  # the template
    STORED = auto()  # anything else that takes it, such as `yield`
    IN_VARIABLE = auto()  # the target itself
    IN_FIELD = auto()  # the target itself


# The key is that of a member that is picked, wrapped or written. It is empty where it is not constant.
Step = tuple[Move, Node, str]


def steps_from(node: Node) -> Iterator[Step]:
    """Where the value of an expression goes. In `x = f(a.b)`, that of `a` is PICKED, then PASSED."""
    parent = node.parent
    match parent.form:
        case forms.Member(target=target):
            yield (Move.PICKED, parent, last_name(parent)) if node is target else (Move.TESTED, parent, "")
        case forms.Call(callee=callee):
            yield Move.CALLED if node is callee else Move.PASSED, parent, ""
        case forms.Assign(target=target, operator=operator):
            if node is not target:
                yield Move.BOUND, target, ""
                if operator == "with":
                    yield Move.ENTERED, parent, ""
                elif parent.type in _ASSIGNMENT_EXPRESSIONS:
                    yield Move.COPIED, parent, ""
        case forms.Default(target=target):
            yield Move.BOUND, target, ""
        case forms.Operation(operator="await" | ",", operands=[*_, last]) if node is last:
            yield Move.COPIED, parent, ""
        case forms.Operation(operator="or" | "??" | "and" as operator, operands=[left, _]):
            if node is left:
                yield Move.TESTED, parent, ""
            if node is not left or operator != "and":
                yield Move.CHOSEN, parent, ""
        case forms.Branch(test=test) if node is not test:
            yield Move.CHOSEN, parent, ""
        case forms.Loop(target=Node() as target):
            yield Move.ITERATED, target, ""
        case forms.Branch() | forms.Operation() | forms.Loop():
            yield Move.TESTED, parent, ""
        case forms.Mapping(entries=entries):
            entry = next((each for each in entries if each.value is node), None)
            yield Move.WRAPPED, parent, _constant_key(entry.key) if entry else ""
        case forms.Array(items=items):
            is_placed = node in items and not any(isinstance(each.form, forms.Spread) for each in items)
            yield Move.WRAPPED, parent, str(items.index(node)) if is_placed else ""
        case forms.Comprehension():
            yield Move.WRAPPED, parent, ""
        case forms.Spread():
            yield Move.SPREAD, parent, ""
        case forms.Jump(keyword="return") | forms.Function():
            yield Move.RETURNED, node.owner, ""
        case forms.With():
            yield Move.ENTERED, parent, ""
        case forms.Template():
            yield Move.SHOWN, parent, ""
        case _ if parent.type not in _STATEMENTS and parent.depth:
            yield Move.STORED, parent, ""


def steps_from_target(target: Node) -> Iterator[Step]:
    """Where a value goes that is written to a name, a member or a pattern."""
    match target.form:
        case forms.Default(target=inner):
            yield Move.BOUND, inner, ""
        case forms.Spread(value=inner):
            yield Move.SPREAD, inner, ""
        case forms.Array(items=items):
            yield from ((Move.PICKED, item, str(index)) for index, item in enumerate(items))
        case forms.Mapping(entries=entries):
            yield from ((Move.PICKED, entry.value, _constant_key(entry.key)) for entry in entries)
        case forms.Member():
            yield Move.IN_FIELD, target, last_name(target)
        case form:
            if isinstance(form, forms.Name):
                yield Move.IN_VARIABLE, target, ""
            if _declares_field(target):
                yield Move.IN_FIELD, target, target.text


def _constant_key(key: str | Node | None) -> str:
    if isinstance(key, Node):
        return str(key.form.value) if isinstance(key.form, forms.Literal) else ""
    return key or ""


def _declares_field(target: Node) -> bool:
    """A name in a class body, or TypeScript's `constructor(private child)`."""
    parent = target.parent
    if parent.type in ("required_parameter", "optional_parameter"):
        return target.start > parent.start
    if isinstance(parent.form, forms.Function) and target is not parent.form.name:
        return False
    owner = class_around(parent)
    return owner is not None and parent.owner is owner.owner
