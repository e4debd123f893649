"""Where a child's status becomes the exit status of this process."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from spawnlint.catalog.records import Gives
from spawnlint.dataflow.forward_calls import Stack, stack_of
from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import Use, Walk, callee_paths, external_paths
from spawnlint.facts.children.child import EXITS, child_of, gives_own_result
from spawnlint.facts.exits.status_checks import (
    becomes_zero,
    is_defaulted,
    rules_out_null,
    rules_out_wait_status,
    tests_signal,
)
from spawnlint.facts.functions import arguments_of, handler_around, is_awaited
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node


class StatusExit:
    def __init__(self, site: Node, use: Use | None) -> None:
        self.region = site.region
        self.is_made_zero = bool(use and becomes_zero(use))  # the program itself puts 0 in the place of null
        # The expression that the exit is given, where nothing but this status or a number can be its value.
        is_alone = use and not self.is_made_zero and all(map(_is_number, use.others))
        is_simple = use and isinstance(use.node.form, forms.Name | forms.Member | forms.Call)
        self.value = use.node if use and is_alone and (is_simple or _is_await(use.node)) else None
        self.is_variable = bool(self.value and isinstance(self.value.form, forms.Name))
        self.is_in_comprehension = any(isinstance(each.form, forms.Comprehension) for each in site.ancestry())


def _is_await(node: Node) -> bool:
    return getattr(node.form, "operator", "") == "await"


def _is_number(node: Node) -> bool:
    return isinstance(form := node.form, forms.Literal) and type(form.value) is int and 0 <= form.value < 256


class StatusHolder(NamedTuple):
    """The uses of something that holds a status, and the members that hold it and the signal."""

    uses: list[Use]
    status: str
    signal: str | None = None  # None for a wait status


def status_exits(call: SpawnCall) -> list[StatusExit]:
    flow = call.flow
    listeners = child.end_listeners if call.language == "javascript" and (child := child_of(call)) else []
    exits = [
        StatusExit(each.site, None)
        for each in listeners
        if each.callback and "process.exit" in external_paths(flow, each.callback)
    ]
    for source in status_sources(call):
        unchecked = (each for each in _exits(flow, source) if not _is_checked(flow, source, each))
        exits += (StatusExit(each.site, each) for each in unchecked)
    return exits


def status_sources(call: SpawnCall) -> Iterator[StatusHolder]:
    flow, node, gives = call.flow, call.node, call.api.gives
    stack = stack_of(node, call.callers)
    if not gives_own_result(call):
        if gives is Gives.BUFFERED and is_awaited(node):
            yield StatusHolder(_uses_of_error(flow, node, stack, "code"), "code", "signal")
    elif gives is Gives.WAIT_STATUS:
        yield StatusHolder(_walk(flow, "").from_value(node, stack), "")
    elif call.api.path == "os.popen":
        closes = [use for use in Walk(flow).from_value(node, stack) if use.member == "close"]
        yield from (StatusHolder(_walk(flow, "").from_value(use.site, use.stack), "") for use in closes)
    elif call.language == "python":
        return
    elif gives is Gives.RESULT:
        yield StatusHolder(_walk(flow, "status").from_value(node, stack), "status", "signal")
    elif gives is Gives.OUTPUT:
        yield StatusHolder(_uses_of_error(flow, node, stack, "status"), "status", "signal")
    elif child := child_of(call):
        yield from _sources_of_child(child)


def _walk(flow: Flow, status: str) -> Walk:
    """Follows a status, and the objects that it is a member of."""
    wanted = tuple(status.split(".")) if status else ()
    return Walk(flow, lambda path: path == wanted[: len(path)])


def _exits(flow: Flow, source: StatusHolder) -> Iterator[Use]:
    for use in source.uses:
        if use.member != source.status or use.keys:
            continue
        form = use.site.form
        if use.kind is Move.PASSED and EXITS & callee_paths(flow, use.site):
            yield use
        elif (
            use.kind is Move.STORED
            and isinstance(form, forms.Assign)
            and last_name(form.target) == "exitCode"
        ):
            target = form.target.form
            if isinstance(target, forms.Member) and "process" in external_paths(flow, target.target):
                yield use


def _uses_of_error(flow: Flow, call: Node, stack: Stack, status: str) -> list[Use]:
    """Those of the error that a failed call throws, in the first `catch` on its way."""
    sites = [(site, stack[:depth]) for depth, site in enumerate((*(each for each, _ in stack), call))]
    for site, outer in reversed(sites):
        if handler := handler_around(site):
            error = getattr(handler.form, "target", None)
            return _walk(flow, status).from_target(error, outer) if error else []
    return []


def _sources_of_child(child: Child) -> Iterator[StatusHolder]:
    flow = child.flow
    yield StatusHolder(child.uses, "exitCode", "signalCode")
    for callback in arguments_of(child.start)[1:][-1:] if child.call.api.gives is Gives.BUFFERED else ():
        yield StatusHolder(_walk(flow, "0.code").from_callback(callback, child.stack), "0.code", "0.signal")
    for listener in child.end_listeners:
        walk, stack = _walk(flow, "0"), listener.use.stack
        if listener.callback:
            yield StatusHolder(walk.from_callback(listener.callback, stack), "0", "1")
        else:  # `const [code, signal] = await once(child, "exit")`
            yield StatusHolder(walk.from_value(listener.site, stack), "0", "1")


def _is_checked(flow: Flow, source: StatusHolder, exit: Use) -> bool:
    """Whether a status that would pass for success is dealt with before it gets to an exit."""
    uses = source.uses
    if source.signal is None:
        return rules_out_wait_status(flow, uses, exit)
    return (
        is_defaulted(exit)
        or any(tests_signal(use, exit) for use in uses if use.member == source.signal)
        or any(rules_out_null(use, exit) for use in uses if use.member == source.status and use is not exit)
    )
