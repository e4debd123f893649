"""Where a child's status becomes the exit status of this process."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import Stack, Use, Walk, callee_paths, external_paths, stack_of
from spawnlint.facts.child import child_of, gives_own_result
from spawnlint.facts.functions import arguments_of, is_awaited
from spawnlint.facts.status_checks import (
    becomes_zero,
    is_defaulted,
    rules_out_null,
    rules_out_wait_status,
    tests_signal,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.child import Child
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_EXITS = {"sys.exit", "exit", "quit", "SystemExit", "os._exit", "process.exit"}
_EXIT_WORDS = ("exit", "_exit", "exitCode", "SystemExit", "quit")


class StatusExit:
    def __init__(self, site: Node, use: Use | None) -> None:
        self.region = site.region
        self.is_made_zero = bool(use and becomes_zero(use))  # the program itself puts 0 in the place of null
        # The expression that the exit is given, where nothing but this status or a number can be its value.
        is_alone = use and not self.is_made_zero and all(map(_is_number, use.others))
        is_simple = use and isinstance(use.node.form, forms.Name | forms.Member | forms.Call)
        self.value = use.node if use and is_alone and (is_simple or is_awaited_value(use.node)) else None


def is_awaited_value(node: Node) -> bool:
    return getattr(node.form, "operator", "") == "await"


def _is_number(node: Node) -> bool:
    return isinstance(form := node.form, forms.Literal) and type(form.value) is int and 0 <= form.value < 256


def status_exits(call: SpawnCall) -> list[StatusExit]:
    flow, node, gives = call.flow, call.node, call.api.gives
    trees = {flow.tree, *(each.tree for each in (node, *call.callers))}
    if flow.shortcuts and not any(tree.has(word) for tree in trees for word in _EXIT_WORDS):
        return []
    stack = stack_of(node, call.callers)
    if not gives_own_result(call):
        is_promised = gives is Gives.BUFFERED and is_awaited(node)
        return _from_errors(flow, node, stack, "code") if is_promised else []
    if gives is Gives.WAIT_STATUS:
        return _wait_status_exits(flow, node, stack)
    if call.api.path == "os.popen":
        closes = [use for use in Walk(flow).from_value(node, stack) if use.member == "close"]
        return [found for use in closes for found in _wait_status_exits(flow, use.site, use.stack)]
    if call.language == "python":
        return []
    if gives is Gives.RESULT:
        return _unchecked(flow, _walk(flow, "status").from_value(node, stack), "status", "signal")
    if gives is Gives.OUTPUT:
        return _from_errors(flow, node, stack, "status")
    child = child_of(call)
    return list(_from_child(child)) if child else []


def _walk(flow: Flow, status: str) -> Walk:
    """Follows a status, and the objects that it is a member of."""
    wanted = tuple(status.split(".")) if status else ()
    return Walk(flow, lambda path: path == wanted[: len(path)], merges_callers=True)


def _exits(flow: Flow, uses: list[Use], member: str) -> Iterator[Use]:
    for use in uses:
        if use.member != member or use.keys:
            continue
        form = use.site.form
        if use.kind is Move.PASSED and _EXITS & callee_paths(flow, use.site):
            yield use
        elif (
            use.kind is Move.STORED
            and isinstance(form, forms.Assign)
            and last_name(form.target) == "exitCode"
        ):
            target = form.target.form
            if isinstance(target, forms.Member) and "process" in external_paths(flow, target.target):
                yield use


def _wait_status_exits(flow: Flow, status: Node, stack: Stack) -> list[StatusExit]:
    uses = _walk(flow, "").from_value(status, stack)
    exits = (each for each in _exits(flow, uses, "") if not rules_out_wait_status(flow, uses, each))
    return [StatusExit(each.site, each) for each in exits]


def _from_errors(flow: Flow, call: Node, stack: Stack, status: str) -> list[StatusExit]:
    """The error that a failed call throws holds the status."""
    sites = [(site, stack[:depth]) for depth, site in enumerate((*(each for each, _ in stack), call))]
    for site, outer in reversed(sites):
        for above in site.ancestry():
            form = above.parent.form
            if (
                above.owner is site.owner
                and isinstance(form, forms.Try)
                and above is form.body
                and form.handlers
            ):
                error = getattr(form.handlers[0].form, "target", None)
                uses = _walk(flow, status).from_target(error, outer) if error else []
                return _unchecked(flow, uses, status, "signal")
    return []


def _from_child(child: Child) -> Iterator[StatusExit]:
    flow = child.flow
    yield from _unchecked(flow, child.uses, "exitCode", "signalCode")
    for callback in arguments_of(child.start)[1:][-1:] if child.call.api.gives is Gives.BUFFERED else ():
        uses = _walk(flow, "0.code").from_callback(callback, child.stack)
        yield from _unchecked(flow, uses, "0.code", "0.signal")
    for listener in child.end_listeners:
        walk, stack = _walk(flow, "0"), listener.use.stack
        if not listener.callback:  # `const [code, signal] = await once(child, "exit")`
            yield from _unchecked(flow, walk.from_value(listener.site, stack), "0", "1")
        elif "process.exit" in external_paths(flow, listener.callback):
            yield StatusExit(listener.site, None)
        else:
            yield from _unchecked(flow, walk.from_callback(listener.callback, stack), "0", "1")


def _unchecked(flow: Flow, uses: list[Use], status: str, signal: str) -> list[StatusExit]:
    """The exits that the `status` member can reach while it is null."""
    return [
        StatusExit(exit.site, exit)
        for exit in _exits(flow, uses, status)
        if not is_defaulted(exit)
        and not any(tests_signal(use, exit) for use in uses if use.member == signal)
        and not any(rules_out_null(use, exit) for use in uses if use.member == status and use is not exit)
    ]
