"""Tests of a Node child's `killed` flag that guard a forced kill. The shape alone identifies a child."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward import member_uses
from spawnlint.dataflow.forward_uses import external_paths
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import Pending
from spawnlint.syntax import forms
from spawnlint.syntax.control import can_follow, conditions_of
from spawnlint.syntax.targets import call_of, last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.source.text import Region
    from spawnlint.syntax.forms import Node


class KillGuard:
    def __init__(self, region: Region, earlier_kill: Region | None) -> None:
        self.region, self.earlier_kill = region, earlier_kill


def kill_guards(flow: Flow) -> list[KillGuard]:
    if flow.language.name != "javascript" or not member_uses(flow, "killed"):
        return []
    kills: dict[object, list[Node]] = defaultdict(list)
    signalled: list[tuple[object, Node, Node]] = []
    for access in member_uses(flow, "kill"):
        call = call_of(access)
        if not call or not isinstance(access.form, forms.Member) or not isinstance(call.form, forms.Call):
            continue
        child, arguments = access.form.target, call.form.arguments
        if last_name(child) != "process" or isinstance(child.form, forms.Member):
            kills[_identity(flow, child)].append(child)
        elif arguments and (owner := _owner_of_pid(arguments[0])):
            child, arguments = owner, arguments[1:]
        if arguments and not _killed_means_exited(flow, child):
            signalled.append((_identity(flow, child), call, arguments[0]))
    return [
        KillGuard(
            _whole_test(test).region,
            next((each.parent.region for each in kills[child] if _comes_first(flow, each, test)), None),
        )
        for child, call, signal in signalled
        for test in _not_killed_tests(flow, call, child)
        if _is_forced(flow, signal)
    ]


def _killed_means_exited(flow: Flow, child: Node) -> bool:
    apis = (flow.names.api(path.removesuffix("()")) for path in external_paths(flow.local, child))
    return any(api and api.killed_means_exited for api in apis)


def _owner_of_pid(node: Node) -> Node | None:
    node = node.form.operands[0] if isinstance(node.form, forms.Operation) and node.form.operands else node
    return node.form.target if isinstance(node.form, forms.Member) and node.form.key == "pid" else None


def _identity(flow: Flow, node: Node, aliases: int = 3) -> tuple[object, ...]:
    """Equal for two expressions that name the same thing."""
    keys = []
    while isinstance(node.form, forms.Member):
        keys.append(last_name(node))
        node = node.form.target
    if not isinstance(node.form, forms.Name):
        return *keys, node.text
    place = flow.places.variable(node)
    only = place.writes[0].parent.form if len(place.writes) == 1 else None
    if (
        aliases
        and isinstance(only, forms.Assign)
        and only.value
        and isinstance(only.value.form, forms.Name | forms.Member)
    ):
        return *keys, *_identity(flow, only.value, aliases - 1)
    return *keys, place


def _is_forced(flow: Flow, signal: Node) -> bool:
    signals = constants(flow, Pending(signal, None))
    return bool(signals and {"SIGKILL", 9}.issuperset(signals)) or last_name(signal) == "SIGKILL"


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


def _comes_first(flow: Flow, child: Node, test: Node) -> bool:
    """Whether the kill of `child` has run by the time of the test: in its function, or in one around it."""
    kill = child.parent.parent
    if isinstance(child.form, forms.Name):
        writes = flow.places.variable(child).writes
        if any(each.owner is kill.owner and kill.end < each.start < test.start for each in writes):
            return False  # the variable holds another child by then
    if test.owner is kill.owner:
        return kill.end <= test.start and can_follow(test, kill)
    function = test.owner
    while function.depth and function.owner is not kill.owner:
        function = function.owner
    moments = flow.places.mentions_of_function(function) if function.depth else []
    # A timer set just before the kill still fires after it.
    return any(
        moment.owner is kill.owner
        and (can_follow(moment, kill) or (_is_timer(moment.parent) and can_follow(kill, moment)))
        for moment in moments
    )


def _is_timer(node: Node) -> bool:
    return isinstance(node.form, forms.Call) and last_name(node.form.callee) == "setTimeout"
