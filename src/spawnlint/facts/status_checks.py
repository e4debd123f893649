"""The tests by which a program deals with a status before it exits with it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_uses import Use, callee_paths
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of, implied_by, jump_ending
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node

_ACTS = r"\b(?:exit\w*|kill|throw|return|reject|die|fail\w*|abort)\b|[^=!<>]=[^=>]"
_NOTHING = ("null", "undefined", "void 0")


def tests_signal(use: Use, exit: Use) -> bool:
    return use.kind == "tested" and _comes_first(use, exit) and _has_effect(use, exit)


def rules_out_null(use: Use, exit: Use) -> bool:
    if use.kind not in ("tested", "passed") or not _comes_first(use, exit):
        return False
    form = use.site.form
    if isinstance(form, forms.Call):
        return last_name(form.callee) in ("isInteger", "isFinite")
    operator, operands = (form.operator, form.operands) if isinstance(form, forms.Operation) else ("", [])
    if operator == "typeof" or (operator in ("==", "!=") and any(each.text in _NOTHING for each in operands)):
        return _has_effect(use, exit)
    return any(
        (test is use.node and holds)
        or (test is use.site and operator in ("==", "!=", ">", ">=") and holds == (operator != "!="))
        for test, holds in _known_at(exit, use)
    )


def rules_out_wait_status(flow: Flow, uses: list[Use], exit: Use) -> bool:
    """The status is known to be 0 there, is compared with a byte's range, or is converted on some path."""
    for use in uses:
        if use.kind != "tested" or not _comes_first(use, exit):
            continue
        form = use.site.form
        operator, operands = (form.operator, form.operands) if isinstance(form, forms.Operation) else ("", [])
        if operator in ("<", "<=", ">", ">=") and any(each.text in ("255", "256") for each in operands):
            return True
        for test, holds in _known_at(exit, use):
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
        return all(arm.text != "0" for arm in form.arms)
    return branch.contains(exit.node) or any(re.search(_ACTS, arm.text) for arm in form.arms)


def _known_at(exit: Use, use: Use) -> Iterator[tuple[Node, bool]]:
    """The conditions at an exit, with that of an `if` on `use` that leaves when it holds."""
    yield from conditions_of(exit.node)
    if (found := _branch_on(use.node)) and not found[0].contains(exit.node) and (test := found[1].test):
        arm = found[1].arms[0]
        hands_it_on = arm.tree.find("return", arm) and f"return {use.node.text}" in arm.text
        if not hands_it_on and (jump_ending(arm) or arm.tree.find("exit", arm)):
            yield from implied_by(test, False)
