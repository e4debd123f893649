"""What the `input` rules share: the fix that wraps a call's function in the helper."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from spawnlint.catalog.helper import HELPER_WRAPPERS
from spawnlint.rules import RULES
from spawnlint.rules.rule import Problem, Rewrite
from spawnlint.rules.shared import input_note

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall

_SHELL_RULES = ("SPW401", "SPW402")
_wraps: WeakKeyDictionary[SpawnCall, Rewrite | str] = WeakKeyDictionary()  # by the first caller of a spawn


def gets_a_file(call: SpawnCall) -> bool:
    """Whether the call goes through the helper, and the helper acts on it."""
    return (call.is_wrapped and not _why_helper_is_idle(call)) or _is_in_private_copy(call)


def _is_in_private_copy(call: SpawnCall) -> bool:
    name = getattr(call.node.ancestry()[-1].form, "name", None)
    return bool(name and name.text.lstrip("_").startswith(HELPER_WRAPPERS[call.language]))


def input_problem(call: SpawnCall, message: str) -> Problem:
    help, note = wrap_help(call), input_note(call)
    return Problem(call.region, message, help, mark=call.head, note=note, fix=lambda: wrap_fix(call))


def wrap_help(call: SpawnCall) -> str:
    wrapper = HELPER_WRAPPERS[call.language]
    if call.is_configured:
        return f"use `{wrapper}` inside the wrapper, then remove it from `wrappers`"
    if not call.api.can_wrap:
        return "write the input to a file, and give the child its descriptor as stdin"
    return f"give the child a file: `{wrapper}({call.name})(…)`"


def wrap_fix(call: SpawnCall) -> Rewrite | str:
    if reason := _why_helper_is_idle(call):
        return reason
    if (first := call.siblings[0]) not in _wraps:
        _wraps[first] = _wrap_for_all_callers(first)
    return _wraps[first]


def _wrap_for_all_callers(first: SpawnCall) -> Rewrite | str:
    """One edit serves every caller, so it must suit each."""
    from spawnlint.facts.stdin_needs import command_lines, for_any_caller, risk_in, scripts_in
    from spawnlint.fix.edits.wrapping import wrapping

    fed = [call for call in first.siblings if call.options["input"].set_at] or [first]
    changes = wrapping(fed[0])
    if isinstance(changes, str):
        return changes
    title, lines = "Give the child its input as a file", list[str]()
    for call in [*fed, for_any_caller(first)] if fed[0].callers else fed:
        its_lines = command_lines(call)
        if risk := risk_in(call, its_lines):
            return Rewrite("unsafe", title, *changes, risk=risk)
        lines += its_lines
    if risk := next(filter(None, map(_risk_of_hiding, first.siblings)), None):
        return Rewrite("unsafe", title, *changes, risk=risk)
    return Rewrite("safe", title, *changes, scripts=scripts_in(lines))


def _why_helper_is_idle(call: SpawnCall) -> str | None:
    if call.is_configured:
        return "the helper belongs inside the function that `wrappers` names"
    if not call.api.can_wrap:
        return "the helper acts only on the standard library's own functions"
    # The last layer is the innermost. Python's helper looks inside a `partial`.
    innermost = {layer for each in call.invocations for layer in each.wrappers[-1:]}
    if call.language == "javascript" and innermost - {"helper"}:
        return "the helper cannot see the function behind a bound or promisified one"
    return None


def _risk_of_hiding(call: SpawnCall) -> str | None:
    if call.language == "python":
        return "some children need a real pipe, and ruff and bandit no longer see a wrapped call"
    for rule in map(RULES.__getitem__, _SHELL_RULES):
        if not (call.flow.settings.is_test and rule.is_quiet_in_tests) and any(rule.check(call)):
            return f"the call also has {rule.code}, which other scanners would stop seeing"
    return None
