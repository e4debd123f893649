"""Where a child's status becomes the exit status of this process."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.dataflow.forward_uses import Use, callee_paths, external_paths, uses_of
from spawnlint.facts.status_checks import rules_out_null, rules_out_wait_status, tests_signal
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.catalog.records import Api
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.child import Child
    from spawnlint.model import Span
    from spawnlint.syntax.forms import Node

_EXITS = {"sys.exit", "exit", "quit", "SystemExit", "os._exit", "process.exit"}


class StatusExit:
    def __init__(self, site: Node, value: Node | None, os_module: str | None = None) -> None:
        self.region = site.region
        # The status expression, where it is that alone and can simply be added to.
        is_simple = value and isinstance(value.form, forms.Name | forms.Member | forms.Call)
        self.value: Span | None = value.span if value and is_simple else None
        self.os_module = os_module  # Python: what `os` is called there


def status_exits(flow: Flow, call: Node, api: Api, child: Child | None) -> list[StatusExit]:
    if flow.shortcuts and not any(map(flow.tree.has, ("exit", "_exit", "exitCode", "SystemExit", "quit"))):
        return []
    if api.gives is Gives.WAIT_STATUS:
        return _wait_status_exits(flow, call, call)
    if api.path == "os.popen":
        closes = [use.site for use in uses_of(flow, call) if (use.member, use.kind) == ("close", "called")]
        return [found for close in closes for found in _wait_status_exits(flow, call, close)]
    if flow.language.name == "python":
        return []
    if api.gives is Gives.RESULT:
        return _unchecked(flow, uses_of(flow, call, crosses_calls=True), "status", "signal")
    if api.gives is Gives.OUTPUT:
        errors = [uses_of(flow, error, is_target=True, crosses_calls=True) for error in _caught_as(call)]
        return [found for uses in errors for found in _unchecked(flow, uses, "status", "signal")]
    return list(_from_listeners(flow, child)) if child else []


def _exits(flow: Flow, uses: list[Use], member: str) -> Iterator[Use]:
    for use in uses:
        if use.member != member:
            continue
        form = use.site.form
        if use.kind == "passed" and _EXITS & callee_paths(flow, use.site):
            yield use
        elif use.kind == "stored" and isinstance(form, forms.Assign) and last_name(form.target) == "exitCode":
            target = form.target.form
            if isinstance(target, forms.Member) and "process" in external_paths(flow, target.target):
                yield use


def _wait_status_exits(flow: Flow, call: Node, status: Node) -> list[StatusExit]:
    uses = uses_of(flow, status, crosses_calls=True)
    return [
        StatusExit(exit.site, exit.node, _os_name(flow, call, exit) if status is call else None)
        for exit in _exits(flow, uses, "")
        if not rules_out_wait_status(flow, uses, exit)
    ]


def _os_name(flow: Flow, call: Node, use: Use) -> str | None:
    """How to name `os` where the status is used, if it is all that gets there."""
    callee = call.form.callee.form if isinstance(call.form, forms.Call) else None
    is_alone = not use.is_shared and use.node.owner is call.owner
    if is_alone and isinstance(callee, forms.Member) and external_paths(flow, callee.target) == {"os"}:
        return callee.target.text if isinstance(callee.target.form, forms.Name) else None
    return None


def _caught_as(call: Node) -> Iterator[Node]:
    for above in call.ancestry():
        form = above.parent.form
        if above.owner is call.owner and isinstance(form, forms.Try) and above is form.body and form.handlers:
            if isinstance(handler := form.handlers[0].form, forms.Handler) and handler.target:
                yield handler.target
            return


def _from_listeners(flow: Flow, child: Child) -> Iterator[StatusExit]:
    yield from _unchecked(flow, child.uses, "exitCode", "signalCode")
    for listener in child.end_listeners:
        callback = listener.callback
        if not callback:  # `const [code, signal] = await once(child, "exit")`
            yield from _unchecked(flow, uses_of(flow, listener.site, crosses_calls=True), "0", "1")
        elif "process.exit" in external_paths(flow, callback):
            yield StatusExit(listener.site, None)
        else:
            yield from _unchecked(
                flow, uses_of(flow, callback, is_callback=True, crosses_calls=True), "0", "1"
            )


def _unchecked(flow: Flow, uses: list[Use], status: str, signal: str) -> list[StatusExit]:
    """The exits that the `status` member can reach while it is null."""
    return [
        StatusExit(exit.site, exit.node)
        for exit in _exits(flow, uses, status)
        if not any(tests_signal(use, exit) for use in uses if use.member == signal)
        and not any(rules_out_null(use, exit) for use in uses if use.member == status and use is not exit)
    ]
