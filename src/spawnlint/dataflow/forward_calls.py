"""How a value gets into a function, and out of it again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward import parameters_of
from spawnlint.dataflow.values import Pending
from spawnlint.syntax import forms
from spawnlint.syntax.control import jump_ending
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import call_of, last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.invocations import Invocation

Stack = tuple[tuple[Node, Node], ...]  # each call with the function that it runs, outermost first


def stack_of(node: Node, callers: Sequence[Node]) -> Stack:
    """The stack on which `node` runs, from the calls that lead there, innermost first."""
    stack = []
    for call in callers:
        function = node.owner
        while function.depth and isinstance(function.parent.form, forms.Call) and not call_of(function):
            function = function.owner  # a callback runs on behalf of the function around it
        stack.append((call, function))
        node = call
    return tuple(reversed(stack))


def resolved_with(resolve: Node) -> Node:
    form = resolve.parent.form
    return (
        form.arguments[0] if isinstance(form, forms.Call) and call_of(resolve) and form.arguments else resolve
    )


def other_results(function: Node, result: Node) -> list[Node]:
    """The function itself stands for a `return` without a value, and for running off its end."""
    form = function.form
    if not isinstance(form, forms.Function) or form.body is result:
        return []
    jumps = (node.form for node in function.tree.nodes_of("return", form.body) if node.owner is function)
    results = [jump.value or function for jump in jumps if isinstance(jump, forms.Jump)]
    return [each for each in results if each is not result] + ([] if jump_ending(form.body) else [function])


def parameter_for(argument: Node, invocation: Invocation, function: Node) -> Node | None:
    parameters = parameters_of(function)
    for index, value in enumerate(invocation.arguments.positional):
        if type(value) is not Pending:
            break  # after a spread, positions are unknown
        if value.node is argument:
            is_plain = not any(isinstance(each.form, forms.Spread) for each in parameters[: index + 1])
            return parameters[index] if is_plain and index < len(parameters) else None
    for field in invocation.arguments.keywords:
        if type(field.value) is Pending and field.value.node is argument and field.key:
            named = (
                each for each in parameters if last_name(getattr(each.form, "target", each)) == field.key
            )
            return next(named, None)
    return None
