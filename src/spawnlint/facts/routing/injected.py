"""Imported functions that become wrappers by being handed a spawn function, as in `retry(spawnSync, …)`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.values import External, Frame, Partial, Pending, Value, unedited
from spawnlint.facts.routing.wrappers import Wrapper
from spawnlint.modules.summary import Role
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

_LONGEST_FUNCTION = 4000  # bytes


def wrapper_by_injection(flow: Flow, frame: Frame) -> Wrapper | None:
    """Its own file cannot show that it spawns, so any of its calls may, for this caller."""
    function, arguments = frame.function, frame.arguments
    if function.tree is flow.tree or function.end - function.start > _LONGEST_FUNCTION:
        return None
    given = (*arguments.positional, *(field.value for field in arguments.keywords))
    is_injected = any(type(each) is Pending and _is_spawn_function(flow, each) for each in given)
    return flow.ask(_wrapper, function)[0] if is_injected else None


def _is_spawn_function(flow: Flow, argument: Value) -> bool:
    if type(argument) is Pending and not isinstance(
        argument.node.form, forms.Name | forms.Member | forms.Call
    ):
        return False
    return any(
        _is_spawn_function(flow, value.target)
        if type(value) is Partial
        else type(value) is External and flow.names.api(value.path)
        for value in map(unedited, flow.brief.force(argument))
    )


def _wrapper(flow: Flow, function: Node) -> tuple[Wrapper]:
    wrapper, pending = Wrapper(function), [function.raw]
    wrapper.result = Role.SHELL_TEXT  # no call of it is plain
    while pending:
        raw = pending.pop()
        if raw.type in ("call", "call_expression"):
            ends_there = function.tree.at(raw.end_byte - 1).ancestry()
            wrapper.calls += (node for node in ends_there if node.raw.id == raw.id)
        pending += reversed(raw.named_children)
    return (wrapper,)
