"""What a function holds, and where it is run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward import member_uses
from spawnlint.dataflow.forward_uses import LISTENS, functions_in
from spawnlint.dataflow.places import class_around
from spawnlint.syntax import forms
from spawnlint.syntax.control import SIMPLE_STATEMENTS
from spawnlint.syntax.targets import call_of, last_name, member_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

_NAME_TYPES = ("identifier", "shorthand_property_identifier", "this")
_DEEPEST_CALL = 2


def nodes_in(node: Node, types: tuple[str, ...]) -> Iterator[Node]:
    """The nodes of some types, at any depth, in the order of the text."""
    pending = [node.raw]
    while pending:
        raw = pending.pop()
        if raw.type in types:
            found = (each for each in node.tree.at(raw.start_byte).ancestry() if each.raw.id == raw.id)
            yield from found
        pending += reversed(raw.named_children)


def names_in(node: Node) -> Iterator[Node]:
    return (each for each in nodes_in(node, _NAME_TYPES) if isinstance(each.form, forms.Name))


def uses_name(node: Node, name: str) -> bool:
    return any(
        isinstance(each.form, forms.Name) or "pattern" in each.type for each in node.tree.nodes_of(name, node)
    )


def calls_in(node: Node) -> Iterator[Node]:
    calls = nodes_in(node, ("call", "call_expression", "new_expression"))
    return (each for each in calls if isinstance(each.form, forms.Call))


def callee_of(call: Node) -> Node:
    return call.form.callee if isinstance(call.form, forms.Call) else call


def arguments_of(call: Node) -> list[Node]:
    return call.form.arguments if isinstance(call.form, forms.Call) else []


def context_managers_of(node: Node) -> list[Node]:
    """The `a()` and `b()` of `with a() as x, b():`. Empty for any other statement."""
    items = node.form.items if isinstance(node.form, forms.With) else []
    return [getattr(item.form, "value", None) or item for item in items]


def handler_around(node: Node) -> Node | None:
    """The first `catch` of its own function that sees what a node throws."""
    for above in node.ancestry():
        form = above.parent.form
        if above.owner is node.owner and isinstance(form, forms.Try) and above is form.body and form.handlers:
            return form.handlers[0]
    return None


def is_awaited(node: Node) -> bool:
    return isinstance(form := node.parent.form, forms.Operation) and form.operator == "await"


def is_suspended(function: Node) -> bool:
    """Calling it does not run it to its end: it is asynchronous, or a generator."""
    yields = (each for each in function.tree.nodes_of("yield", function) if each.owner is function)
    return function.raw.children[0].type == "async" or any(each.type.startswith("yield") for each in yields)


def mentions_of(flow: Flow, function: Node) -> list[Node]:
    """Where its file names a function or method. One without a name is its own mention."""
    name = getattr(function.form, "name", None)
    owner = class_around(function)
    if name and owner and owner.owner is function.owner:
        return list(member_uses(flow, name.text, function.tree))
    return flow.places.mentions_of_function(function) if function.depth else []


def calls_leading_to(flow: Flow, function: Node, caller: Node, depth: int = _DEEPEST_CALL) -> list[Node]:
    """The calls in `caller` that run a function. None, if it is also handed on to run at any time."""
    mentions = mentions_of(flow, function)
    if not depth or not all(map(call_of, mentions)):
        return []
    calls = [each.parent for each in mentions if each.owner is caller]
    between = dict.fromkeys(each.owner for each in mentions if each.owner not in (caller, function))
    return calls + [call for each in between for call in calls_leading_to(flow, each, caller, depth - 1)]


def functions_called_by(flow: Flow, functions: list[Node]) -> list[Node]:
    """These functions, and those of the project that they call, a few calls deep."""
    found, latest = dict.fromkeys(functions), functions
    for _ in range(_DEEPEST_CALL):
        callees = (callee_of(call) for function in latest for call in calls_in(function))
        latest = [
            each for callee in callees for each in functions_in(flow.local, callee) if each not in found
        ]
        found |= dict.fromkeys(latest)
    return list(found)


def chain_around(node: Node) -> Node:
    """The whole of `node.on(…).on(…)`, which has the value of `node`."""
    while (access := member_of(node)) and last_name(access) in LISTENS and (call := call_of(access)):
        node = call
    return node


def is_whole_statement(node: Node) -> bool:
    """It makes up a statement of a block, so that another can be put after it."""
    statement = node.parent
    is_in_block = statement.parent.form is forms.BLOCK or not statement.parent.depth
    return is_in_block and statement.type in SIMPLE_STATEMENTS
