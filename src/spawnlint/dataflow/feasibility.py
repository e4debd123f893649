"""Which branches of a function run for one call of it.

After `run(cmd, shell=False)`, `" ".join(cmd) if shell else cmd` is `cmd` alone.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import (
    ABSENT,
    Closure,
    Constant,
    Frame,
    Items,
    Many,
    Pending,
    Record,
    Text,
    Value,
    is_falsy,
    is_nothing,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.control import SIMPLE_STATEMENTS, conditions_of
from spawnlint.syntax.targets import binder_of, last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

_OBJECTS = (Record, Items, Many, Closure)
_TYPE_TESTS = ("isinstance", "isArray")


def can_run(flow: Flow, node: Node, frame: Frame | None) -> bool:
    """False where this call's arguments contradict a condition that guards `node`."""
    if not (frame and frame.knows_arguments):
        return True
    return all(outcome(flow, test, frame) in (None, holds) for test, holds in flow.ask(_conditions, node))


def has_surely_run(flow: Flow, site: Node, use: Node, frame: Frame | None) -> bool:
    """Whether this call takes every branch that `site` is in, on its way to `use`."""
    if not (frame and frame.knows_arguments) or site.end > use.start:
        return False
    around = [above for above in site.ancestry()[1:] if not above.contains(use)]
    if not around or not all(
        each.form is forms.BLOCK or isinstance(each.form, forms.Branch) or each.type in SIMPLE_STATEMENTS
        for each in around
    ):
        return False
    tests = [(test, holds) for test, holds in flow.ask(_conditions, site) if around[-1].contains(test)]
    return bool(tests) and all(outcome(flow, test, frame) is holds for test, holds in tests)


def _conditions(flow: Flow, node: Node) -> tuple[tuple[Node, bool], ...]:
    return tuple(conditions_of(node))


def outcome(flow: Flow, test: Node, frame: Frame | None) -> bool | None:
    """Whether a test holds, where the call's arguments decide that."""
    if not (frame and frame.knows_arguments):
        return None
    match test.form:
        case forms.Operation(operator="not", operands=[inner]):
            return _negated(outcome(flow, inner, frame), True)
        case forms.Operation(operator="and" | "or" as operator, operands=operands):
            outcomes, deciding = [outcome(flow, each, frame) for each in operands], operator == "or"
            return deciding if deciding in outcomes else _agreed(outcomes)
        case forms.Operation(operator="==" | "!=" as operator, operands=[left, right]):
            return _negated(_are_equal(flow, left, right, frame), operator == "!=")
        case forms.Operation(operator="in" | "not in" as operator, operands=[key, mapping]):
            return _negated(_has_key(flow, mapping, key, frame), operator != "in")
        case forms.Call(callee=callee, arguments=[subject, *types]) if last_name(callee) in _TYPE_TESTS:
            listed = [each for node in types for each in getattr(node.form, "items", [node])]
            names = {last_name(each) for each in listed} or {"list", "tuple"}
            return _agreed(_is_of_type(value, names) for value in _given(flow, subject, frame))
    is_python = flow.language.name == "python"
    return _agreed(_is_true(value, is_python) for value in _given(flow, test, frame))


def is_type_test(call: forms.Call) -> bool:
    return last_name(call.callee) in _TYPE_TESTS and bool(call.arguments)


def _given(flow: Flow, node: Node, frame: Frame) -> list[Value]:
    """The values of an expression, if they follow straight from the call's arguments."""
    is_given = any(flow.ask(_starts_from_parameter, node))
    return list(map(unedited, flow.local.values(node, frame))) if is_given else []


def _starts_from_parameter(flow: Flow, node: Node) -> tuple[bool]:
    """As `options.shell` does, and `shell` after `shell = options.get("shell")`. Module flags can change."""
    while not isinstance(form := node.form, forms.Name):
        match form:
            case forms.Member() if not last_name(node):
                return (False,)  # for `text[index]`, each write of `index` would need its own tests decided
            case forms.Call(arguments=[inner, *_]) if is_type_test(form):
                node = inner
            case (
                forms.Member(target=inner) | forms.Call(callee=inner) | forms.Operation(operands=[inner, *_])
            ):
                node = inner
            case _:
                return (False,)
    writes = flow.places.variable(node).writes_before(node)
    match (binder_of(writes[0]) or node).form if len(writes) == 1 else None:
        case forms.Function():
            return (True,)
        case forms.Assign(value=forms.Node() as value, operator=""):
            return (any(flow.ask(_starts_from_parameter, value)),)
    return (False,)


def _is_true(value: Value, is_python: bool) -> bool | None:
    if type(value) is Constant:
        return not is_falsy(value)
    return True if type(value) is Closure or (type(value) in _OBJECTS and not is_python) else None


def _are_equal(flow: Flow, left: Node, right: Node, frame: Frame) -> bool | None:
    if not isinstance(literal := right.form, forms.Literal):
        return None
    if isinstance(left.form, forms.Operation) and left.form.operator == "typeof":
        values = _given(flow, left.form.operands[0], frame) if literal.value == "string" else []
        return _agreed(_is_of_type(value, {"str"}) for value in values)
    other = Constant(literal.value)

    def is_equal(value: Value) -> bool | None:
        if type(value) is not Constant:
            return False if is_nothing(other) and type(value) in (*_OBJECTS, Text) else None
        if is_nothing(value) and is_nothing(other) and value.value is not other.value:
            return None  # `==` and `===` differ on null and undefined
        return value.value == other.value

    return _agreed(map(is_equal, _given(flow, left, frame)))


def _has_key(flow: Flow, mapping: Node, key: Node, frame: Frame) -> bool | None:
    values = _given(flow, mapping, frame)
    if not isinstance(key.form, forms.Literal) or {type(value) for value in values} != {Record}:
        return None
    found = flow.local.lookup(Pending(mapping, frame), str(key.form.value))
    return _agreed(True if each.region else False if each.value is ABSENT else None for each in found)


def _is_of_type(value: Value, names: set[str]) -> bool | None:
    if type(value) in (Items, Many):
        is_list = {"list", "tuple"} <= names or (type(value) is Items and value.node.type in names)
        return True if is_list else False if names <= {"str", "bytes", "dict"} else None
    if (type(value) is Text and not value.is_sum) or (type(value) is Constant and type(value.value) is str):
        return True if "str" in names else False if names <= {"list", "tuple", "dict"} else None
    return None


def _agreed(outcomes: Iterable[bool | None]) -> bool | None:
    different = set(outcomes)
    return different.pop() if len(different) == 1 else None


def _negated(holds: bool | None, is_negated: bool) -> bool | None:
    return None if holds is None else holds != is_negated
