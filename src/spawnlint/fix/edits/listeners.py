"""Adding calls to a Node child and its streams."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.forward import parameters_of
from spawnlint.dataflow.forward_uses import promise_around
from spawnlint.facts.functions import chain_around, is_whole_statement, uses_name
from spawnlint.fix.edits import Change, insert, insert_statement_after, string, surround
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.children.listener import Listener
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node


def resume(call: SpawnCall, handle: Node, stream: str) -> Change:
    """With `?.` unless Node's types say that the stream is never null."""
    declaration = handle.parent
    is_inferred = declaration.type == "variable_declarator" and not declaration.raw.child_by_field_name(
        "type"
    )
    is_never_null = (
        is_inferred and call.api.path == "child_process.spawn" and call.options["stdio"].is_never_set
    )
    return insert_statement_after(handle, f"{handle.text}.{stream}{'.' if is_never_null else '?.'}resume()")


def stream_in_statement(listener: Listener) -> str | None:
    """The `child.stdout.` or `child.stdout?.` of a statement that only adds listeners to that stream."""
    stream = method = listener.use.node
    while isinstance(form := stream.form, forms.Member):
        stream = form.target
    is_plain = isinstance(stream.form, forms.Name | forms.This) and isinstance(method.form, forms.Member)
    if not (is_plain and is_whole_statement(chain_around(listener.site)) and stream.start == method.start):
        return None
    prefix = "".join(method.text.removesuffix(listener.use.path[-1]).split())
    return prefix if prefix.endswith(".") and not {"/", "(", "["} & set(prefix) else None


def set_encoding(listener: Listener, is_optional: bool) -> Change:
    tree = listener.site.tree
    call = f"setEncoding{'?.' * is_optional}({string(tree, 'utf8')})"
    if stream := stream_in_statement(listener):
        # After the listener, so that a comment above that stays with it. No chunk comes before the next tick.
        return insert_statement_after(listener.site, stream + call)
    return insert(tree, listener.use.node.end - len(listener.use.path[-1]), call + ".")


def reject_on_error(child: Child) -> list[Change] | str | None:
    """The changes, or why there are none. None unless a promise waits for the child."""
    waiting = (each for each in child.end_listeners if each.callback and promise_around(each.site.owner))
    if not (listener := next(waiting, None)):
        return None
    executor, tree = listener.site.owner, listener.site.tree
    parameters, reject, changes = parameters_of(executor), "", []
    if len(parameters) > 1:
        reject = last_name(getattr(parameters[1].form, "target", parameters[1]))
    elif parameters and not uses_name(executor, "reject"):
        is_bare = executor.raw.child_by_field_name("parameter") is not None
        reject, changes = "reject", [*surround(parameters[0], "(" * is_bare, ", reject" + ")" * is_bare)]
    if not reject:
        return "the promise has no `reject` to call"
    listening = f".on({string(tree, 'error')}, {reject})"
    if child.variable and child.variable.owner is executor:
        changes.append(insert_statement_after(child.variable, child.variable.text + listening))
    else:
        changes.append(insert(tree, listener.site.end, listening))
    return [each for each in changes if each.text]
