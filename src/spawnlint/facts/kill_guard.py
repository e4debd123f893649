"""Tests of a Node child's `killed` flag that guard a forced kill. The shape alone identifies a child."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.analysis.texts import constants
from spawnlint.analysis.values import Pending
from spawnlint.syntax import forms
from spawnlint.syntax.control import can_follow, conditions_of
from spawnlint.syntax.targets import call_of, last_name

if TYPE_CHECKING:
    from spawnlint.analysis.flow import Flow
    from spawnlint.model import Span
    from spawnlint.syntax.forms import Node


class KillGuard:
    def __init__(self, span: Span, earlier_kill: Span | None) -> None:
        self.span, self.earlier_kill = span, earlier_kill


def kill_guards(flow: Flow) -> list[KillGuard]:
    tree = flow.tree
    if flow.language.name != "javascript" or b".killed" not in tree.code:
        return []
    kills: dict[object, list[Node]] = {}
    for offset in tree.find("kill", tree.root):
        access = tree.at(offset).parent if tree.code.endswith(b".", 0, offset) else None
        if (
            access
            and isinstance(form := access.form, forms.Member)
            and form.key == "kill"
            and (call := call_of(access))
        ):
            kills.setdefault(_identity(flow, form.target), []).append(call)
    return [
        KillGuard(
            _whole_test(test).span, next((each.span for each in calls if _comes_first(each, test)), None)
        )
        for child, calls in kills.items()
        for call in calls
        if _is_forced(flow, call)
        for test in _not_killed_tests(flow, call, child)
    ]


def _identity(flow: Flow, node: Node) -> object:
    """Equal for two expressions that name the same thing."""
    keys = []
    while isinstance(node.form, forms.Member):
        keys.append(last_name(node))
        node = node.form.target
    root = flow.places.variable(node) if isinstance(node.form, forms.Name) else node.text
    return root, *keys


def _is_forced(flow: Flow, call: Node) -> bool:
    arguments = call.form.arguments if isinstance(call.form, forms.Call) else []
    signals = constants(flow, Pending(arguments[0], None)) if arguments else None
    return bool(signals and {"SIGKILL", 9}.issuperset(signals)) or any(
        last_name(each) == "SIGKILL" for each in arguments
    )


def _not_killed_tests(flow: Flow, call: Node, child: object) -> Iterator[Node]:
    for test, holds in conditions_of(call):
        form = test.form
        if (
            not holds
            and isinstance(form, forms.Member)
            and form.key == "killed"
            and _identity(flow, form.target) == child
        ):
            yield test


def _whole_test(test: Node) -> Node:
    form = test.parent.form
    return test.parent if isinstance(form, forms.Operation) and form.operator in ("not", "==", "!=") else test


def _comes_first(kill: Node, test: Node) -> bool:
    """Whether a kill has run by the time of the test: earlier in its function, or in one around it."""
    moment = test
    while moment.owner is not kill.owner and moment.depth:
        moment = moment.owner
    if moment is test:
        return kill.end <= test.start and can_follow(test, kill)
    # A timer set just before the kill still fires after it.
    is_timer = isinstance(call := moment.parent.form, forms.Call) and last_name(call.callee) == "setTimeout"
    return bool(moment.depth) and (can_follow(moment, kill) or (is_timer and can_follow(kill, moment)))
