"""The tests by which a program deals with a status before it exits with it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import Use, alternatives, callee_paths
from spawnlint.facts.functions import callee_of, calls_in, nodes_in
from spawnlint.facts.guesses import is_message_function
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of, implied_by, jump_ending
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

_ACTIONS = ("return_statement", "throw_statement", "assignment_expression")


def is_defaulted(exit: Use) -> bool:
    """On its way, something other than 0 takes the place of null, as in `status ?? 1`."""
    for operand in exit.choices:
        if any(_is_literal(each, 0) for each in alternatives(operand)):
            return False
        match operand.parent.form:
            case forms.Operation(operands=[left, right]) if left is operand and not _is_literal(
                right, None, ...
            ):
                return True
    return False


def becomes_zero(exit: Use) -> bool:
    return any(_is_literal(each, 0) for operand in exit.choices for each in alternatives(operand))


def _is_literal(node: Node, *values: object) -> bool:
    return isinstance(node.form, forms.Literal) and node.form.value in values


def tests_signal(use: Use, exit: Use) -> bool:
    return use.kind is Move.TESTED and _comes_first(use, exit) and _has_effect(use, exit)


def rules_out_null(use: Use, exit: Use) -> bool:
    if use.kind not in (Move.TESTED, Move.PASSED) or not _comes_first(use, exit):
        return False
    form = use.site.form
    if isinstance(form, forms.Call):
        return last_name(form.callee) in ("isInteger", "isFinite")
    operator, operands = (form.operator, form.operands) if isinstance(form, forms.Operation) else ("", [])
    if operator == "typeof" or (
        operator in ("==", "!=") and any(_is_literal(each, None, ...) for each in operands)
    ):
        return _has_effect(use, exit)
    return any(
        (test is use.node and holds)
        or (test is use.site and operator in ("==", "!=", ">", ">=") and holds == (operator != "!="))
        for test, holds in _known_at(exit, use)
    )


def rules_out_wait_status(flow: Flow, uses: list[Use], exit: Use) -> bool:
    """The status is known to be 0 there, is compared with a byte's range, or is converted on some path."""
    for use in uses:
        if use.kind is not Move.TESTED or not _comes_first(use, exit):
            continue
        form = use.site.form
        operator, operands = (form.operator, form.operands) if isinstance(form, forms.Operation) else ("", [])
        if operator in ("<", "<=", ">", ">=") and any(_is_literal(each, 255, 256) for each in operands):
            return True
        on_the_way = (each for operand in exit.choices for each in conditions_of(operand))
        for test, holds in (*_known_at(exit, use), *on_the_way):
            if (test is use.node and not holds) or (test is use.site and holds == (operator == "==")):
                return True
    if not isinstance(exit.node.form, forms.Name):
        return False
    # Latest first: the oldest is the status itself, or what it replaces.
    *later, _ = flow.places.variable(exit.node).writes_before(exit.node) or [exit.node]
    values = [getattr(write.parent.form, "value", None) for write in later]
    return any(value and "os.system" not in callee_paths(flow, value) for value in values)


def _comes_first(use: Use, exit: Use) -> bool:
    return use.node.owner is not exit.node.owner or use.node.start < exit.node.end


def _branch_on(test: Node) -> tuple[Node, forms.Branch] | None:
    for above in test.ancestry():
        if isinstance(form := above.parent.form, forms.Branch) and above is form.test and form.arms:
            return above.parent, form
    return None


def _has_effect(use: Use, exit: Use) -> bool:
    """False for a test that only leads to a message, or that puts 0 in the place of null."""
    if not (found := _branch_on(use.node)):
        return True
    branch, form = found
    if branch.type == "ternary_expression":
        return not any(_is_literal(arm, 0) for arm in form.arms)
    return branch.contains(exit.node) or any(map(_acts, form.arms))


def _acts(arm: Node) -> bool:
    """Whether code does more than show a message."""
    statements = (
        call for call in calls_in(arm) if call.parent.type in ("expression_statement", "await_expression")
    )
    names = (last_name(callee_of(call)) for call in statements)
    return any(nodes_in(arm, _ACTIONS)) or any(
        name != "write" and not is_message_function(name) for name in names
    )


def _known_at(exit: Use, use: Use) -> Iterator[tuple[Node, bool]]:
    """The conditions at an exit, with that of an `if` on `use` that leaves when it holds."""
    yield from conditions_of(exit.node)
    if (found := _branch_on(use.node)) and not found[0].contains(exit.node) and (test := found[1].test):
        arm = found[1].arms[0]
        returned = (getattr(each.form, "value", None) for each in nodes_in(arm, ("return_statement",)))
        hands_it_on = any(each and last_name(each) == last_name(use.node) for each in returned)
        exits = any(last_name(callee_of(call)) in ("exit", "_exit") for call in calls_in(arm))
        if not hands_it_on and (jump_ending(arm) or exits):
            yield from implied_by(test, False)
