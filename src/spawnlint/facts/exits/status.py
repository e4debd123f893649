"""Whether a child or its status goes anywhere that matters. The cheap tests come before any walk."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.syntax import forms
from spawnlint.syntax.targets import access_at

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.forward_uses import Use
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

HANDLES = (Gives.PROCESS, Gives.ASYNCIO, Gives.BUFFERED)
_EXIT_WORDS = ("exit", "_exit", "exitCode", "SystemExit", "quit")


def may_become_exit_status(call: SpawnCall) -> bool:
    if not _gives_unsafe_status(call):
        return False
    flow = call.flow
    trees = {flow.tree, *(each.tree for each in (call.node, *call.callers))}
    return not flow.shortcuts or any(flow.ask(exits_with_variable, tree)[0] for tree in trees)


def returned_results(call: SpawnCall) -> Iterator[Use]:
    """Where the child, or its status, is returned or left to callers that are not in view."""
    if call.api.gives not in HANDLES and not _gives_unsafe_status(call):
        return
    from spawnlint.dataflow.forward_steps import Move
    from spawnlint.dataflow.forward_uses import Use, promise_around
    from spawnlint.facts.children.child import child_of, gives_own_result
    from spawnlint.facts.exits.status_exits import StatusHolder, status_sources

    outermost = (call.node, *call.callers)[-1]
    is_in_callback = isinstance(outermost.owner.parent.form, forms.Call)
    if is_in_callback and not any(map(promise_around, outermost.ancestry())):
        return  # as in a test: no caller of the project's gets what a callback returns
    child = child_of(call) if gives_own_result(call) else None
    if child and child.is_put_in_field:
        yield Use(child.start, child.start)
    for source in (*([StatusHolder(child.uses, "")] if child else ()), *status_sources(call)):
        returns = (use for use in source.uses if use.kind is Move.RETURNED)
        yield from (use for use in returns if use.member in ("", source.status))


def _gives_unsafe_status(call: SpawnCall) -> bool:
    """One that can pass for success after a failure: a wait status, or Node's null."""
    gives = call.api.gives
    if call.language == "python":
        return gives is Gives.WAIT_STATUS or call.api.path == "os.popen"
    if gives is Gives.OUTPUT:  # only what it throws has a status
        sites = (call.node, *call.callers)
        return any(isinstance(above.form, forms.Try) for site in sites for above in site.ancestry())
    return gives is Gives.RESULT or gives in HANDLES


def exits_with_variable(_: Flow, tree: Tree) -> tuple[bool]:
    """False where the file has no exit, or each has a status that is written out."""
    for word in _EXIT_WORDS:
        for name in tree.nodes_of(word, tree.root):
            use = access_at(name, word) or name
            match use.parent.form:
                case forms.Call(callee=callee, arguments=statuses) if callee is use:
                    is_variable = not all(map(_is_constant, statuses))
                case forms.Assign(target=target, value=forms.Node() as status) if target is use:
                    is_variable = not _is_constant(status)
                case _:  # a mention, unless it is in a string or a comment
                    is_variable = use is not name or "identifier" in name.type
            if is_variable:
                return (True,)
    return (False,)


def _is_constant(node: Node) -> bool:
    form = node.form
    return (
        all(map(_is_constant, form.arms))
        if isinstance(form, forms.Branch)
        else isinstance(form, forms.Literal)
    )
