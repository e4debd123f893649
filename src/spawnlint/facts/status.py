"""Where a child's status becomes the exit status of this process."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.analysis.parameters import callers_of
from spawnlint.facts.uses import Use, callee_paths, external_paths, uses_of
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of, implied_by, jump_ending
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.analysis.flow import Flow
    from spawnlint.apis import Api
    from spawnlint.facts.child import Child
    from spawnlint.model import Span
    from spawnlint.syntax.forms import Node

_EXITS = {"sys.exit", "exit", "quit", "SystemExit", "os._exit", "process.exit"}


class StatusExit:
    def __init__(self, site: Node, value: Node | None, os_module: str | None = None) -> None:
        self.span: Span = site.span
        # The status expression, where it is that alone and can simply be added to.
        is_simple = value and isinstance(value.form, forms.Name | forms.Member | forms.Call)
        self.value: Span | None = value.span if value and is_simple else None
        self.os_module = os_module  # Python: what `os` is called there


def status_exits(flow: Flow, call: Node, api: Api, child: Child | None) -> list[StatusExit]:
    if flow.shortcuts and not flow.ask(_exit_words):
        return []
    if api.gives == "wait-status":
        return [
            StatusExit(use.site, use.node, _os_name(flow, call, use))
            for use in _exits(flow, _through_returns(flow, call), "")
        ]
    if flow.language.name == "python":
        return []
    if api.gives == "result":
        uses = uses_of(flow, call)
        return _unchecked(flow, uses, "status", [use for use in uses if use.member == "signal"])
    if api.gives == "output":
        return [found for error in _caught_as(call) for found in _from_error(flow, error)]
    return list(_from_listeners(flow, child)) if child else []


def _exit_words(flow: Flow) -> tuple[bytes, ...]:
    return tuple(word for word in (b"exit", b"Exit", b"quit") if word in flow.tree.code)


def _through_returns(flow: Flow, origin: Node) -> list[Use]:
    uses, pending, seen = [], [origin], set()
    while pending:
        for use in uses_of(flow, pending.pop()):
            uses.append(use)
            function = use.node.owner
            if use.kind == "returned" and function.depth and function not in seen:
                seen.add(function)
                pending += [call for callers in flow.ask(callers_of, function) for call, _ in callers.calls]
    return uses


def _exits(flow: Flow, uses: list[Use], member: str) -> Iterator[Use]:
    for use in uses:
        if use.member != member:
            continue
        form = use.site.form
        if use.kind == "passed" and _EXITS & callee_paths(flow, use.site):
            yield use
        elif use.kind == "stored" and isinstance(form, forms.Assign) and last_name(form.target) == "exitCode":
            if isinstance(target := form.target.form, forms.Member) and "process" in external_paths(
                flow, target.target
            ):
                yield use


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


def _from_error(flow: Flow, error: Node) -> list[StatusExit]:
    uses = uses_of(flow, error, is_target=True)
    return _unchecked(flow, uses, "status", [use for use in uses if use.member == "signal"])


def _from_listeners(flow: Flow, child: Child) -> Iterator[StatusExit]:
    yield from _unchecked(
        flow, child.uses, "exitCode", [use for use in child.uses if use.member == "signalCode"]
    )
    for listener in child.listeners:
        if listener.name or listener.event not in ("exit", "close") or not listener.callback:
            continue
        if "process.exit" in external_paths(flow, listener.callback):
            yield StatusExit(listener.site, None)
        for function in child.functions_of(listener):
            assert isinstance(function.form, forms.Function)
            code, signal = (
                [
                    use
                    for each in function.form.parameters[i : i + 1]
                    for use in uses_of(flow, each, is_target=True)
                ]
                for i in (0, 1)
            )
            yield from _unchecked(flow, code, "", signal)


def _unchecked(flow: Flow, uses: list[Use], member: str, signal_uses: list[Use]) -> list[StatusExit]:
    """The exits that the status can reach while it is null."""
    tests = [use for use in uses if use.member == member and use.kind in ("tested", "passed")]
    signal_tests = [use for use in signal_uses if use.kind == "tested"]
    return [
        StatusExit(exit.site, exit.node)
        for exit in _exits(flow, uses, member)
        if not any(test.node.start < exit.node.end for test in signal_tests)
        and not any(_rules_out_null(test, exit) for test in tests if test is not exit)
    ]


def _rules_out_null(test: Use, exit: Use) -> bool:
    if test.node.start >= exit.node.end:
        return False
    form = test.site.form
    if isinstance(form, forms.Call):
        return last_name(form.callee) in ("isInteger", "isFinite")
    operator, operands = (form.operator, form.operands) if isinstance(form, forms.Operation) else ("", [])
    if operator == "typeof" or any(operand.type in ("null", "undefined") for operand in operands):
        return True
    for condition, holds in (*conditions_of(exit.node), *_passed_guards(test.node, exit.node)):
        if condition is test.node and holds:
            return True
        if condition is test.site and holds == (operator != "!=") and operator in ("==", "!=", ">", ">="):
            return True
    return False


def _passed_guards(test: Node, later: Node) -> Iterator[tuple[Node, bool]]:
    """What is known after an `if` around `test` that leaves when it holds."""
    for above in test.ancestry():
        form = above.parent.form
        if (
            isinstance(form, forms.Branch)
            and above is form.test
            and form.arms
            and not above.parent.contains(later)
        ):
            if jump_ending(form.arms[0]) or above.tree.find("exit", form.arms[0]):
                yield from implied_by(above, False)
