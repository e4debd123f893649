"""Recognising code that only runs on Windows, by working out its conditions for the other systems."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from spawnlint.dataflow import sequences
from spawnlint.dataflow.parameters import callers_of
from spawnlint.dataflow.regexes import regex_of
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import Constant, External, OneOf, Pending, Unknown, Value, is_falsy, unedited
from spawnlint.facts import guesses
from spawnlint.facts.copies import copied_from
from spawnlint.facts.taint.matching import cases_around
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.values import Frame

WINDOWS, LINUX, MACOS = range(3)
# What each expression gives on those three systems.
_NAMES = {
    **dict.fromkeys(("process.platform", "os.platform()", "sys.platform"), ("win32", "linux", "darwin")),
    "os.name": ("nt", "posix", "posix"),
    "platform.system()": ("Windows", "Linux", "Darwin"),
    "os.type()": ("Windows_NT", "Linux", "Darwin"),
    "Deno.build.os": ("windows", "linux", "darwin"),
}
_WINDOWS_PROGRAM = r"(?i).*\.(?:exe|bat|cmd)|cmd|dir|start|mklink|powershell|taskkill|tasklist|wmic|reg|where"
_WINDOWS_SHELLS = ("cmd", "cmd.exe", "powershell", "powershell.exe")
_DEEPEST = 8
_UNDECIDED = object()


def is_windows_only(flow: Flow, node: Node, programs: list[str], callers: Sequence[Node] = ()) -> bool:
    """Whether a spawn, reached through `callers`, runs on no other system."""
    if programs and all(re.fullmatch(_WINDOWS_PROGRAM, program) for program in programs):
        return True
    if any(runs_only_on_windows(flow, each) for each in (node, *callers)):
        return True
    function = (callers[-1] if callers else node).owner
    return (
        function.depth > 0
        and function.tree is flow.tree
        and any(
            each.are_all and all(runs_only_on_windows(flow, call) for call, _ in each.calls)
            for each in flow.ask(callers_of, function)
        )
    )


def runs_only_on_windows(flow: Flow, node: Node) -> bool:
    return flow.ask(_runs_only_on_windows, node)[0]


def _runs_only_on_windows(flow: Flow, node: Node) -> tuple[bool]:
    conditions, cases = list(conditions_of(node)), list(cases_around(node))

    chosen = [*cases, *(pair for test, holds in conditions if holds for pair in _comparison(test))]
    if any(
        label in _WINDOWS_SHELLS and guesses.mentions_system(last_name(subject)) for subject, label in chosen
    ):
        return (True,)

    def can_run_on(system: int) -> bool:
        return all(
            truth_on(flow, Pending(test, None), system) in (None, holds) for test, holds in conditions
        ) and all(
            _evaluate(flow, subject, None, system, 0) is _UNDECIDED or label != "win32"
            for subject, label in cases
        )

    return (not can_run_on(LINUX) and not can_run_on(MACOS) and _is_about_system(flow, conditions, cases),)


def _comparison(test: Node) -> list[tuple[Node, object]]:
    match test.form:
        case forms.Operation(operator="==", operands=[subject, Node(form=forms.Literal(value=label))]):
            return [(subject, label)]
    return []


def _is_about_system(
    flow: Flow, conditions: list[tuple[Node, bool]], cases: list[tuple[Node, object]]
) -> bool:
    """Dead code runs on no system, which does not make it Windows code."""
    return bool(cases) or all(
        truth_on(flow, Pending(test, None), WINDOWS) in (None, holds) for test, holds in conditions
    )


def is_true_off_windows(flow: Flow, value: Value) -> bool:
    """As `os.name != "nt"` is."""
    return bool(truth_on(flow, value, LINUX))


def truth_on(flow: Flow, value: Value, system: int) -> bool | None:
    """Whether a value is true on a system, or None if that alone does not decide it."""
    if type(value) is Pending:
        result = _evaluate(flow, value.node, value.frame, system, 0)
        return None if result is _UNDECIDED else result is not ... and bool(result)
    if type(value) is OneOf:
        results = {truth_on(flow, each, system) for each in value.values}
        return results.pop() if len(results) == 1 else None
    if (
        type(unknown := unedited(value)) is Unknown
        and unknown.node
        and isinstance(unknown.node.form, forms.Operation)
    ):
        return truth_on(flow, Pending(unknown.node, None), system)
    return not is_falsy(value) if type(value) is Constant else None


def _evaluate(flow: Flow, node: Node, frame: Frame | None, system: int, depth: int) -> object:
    def of(inner: Node) -> object:
        return _evaluate(flow, inner, frame, system, depth + 1)

    if depth > _DEEPEST:
        return _UNDECIDED
    match node.form:
        case forms.Literal(value=value):
            return value
        case forms.Operation(operator="not", operands=[inner]):
            return _UNDECIDED if (result := of(inner)) is _UNDECIDED else not result
        case forms.Operation(operator="and" | "or" as operator, operands=[left, right]):
            results = [of(left), of(right)]
            settling = [
                each for each in results if each is not _UNDECIDED and bool(each) == (operator == "or")
            ]
            return settling[0] if settling else _UNDECIDED if _UNDECIDED in results else results[1]
        case forms.Operation(operator="==" | "!=" as operator, operands=[left, right]):
            if isinstance(second := of(right), str) and isinstance(first := of(left), str):
                return (first == second) == (operator == "==")
            return _UNDECIDED
        case forms.Operation(operator="in" | "not in" as operator, operands=[left, right]):
            is_in = _contains(flow, right, frame, of(right), of(left))
            return is_in if is_in is _UNDECIDED else is_in == (operator == "in")
        case forms.Branch(test=Node() as test, arms=[first, second]):
            return _UNDECIDED if (result := of(test)) is _UNDECIDED else of(first if result else second)
        case forms.Call(
            callee=Node(form=forms.Member(target=receiver, key=str(method))), arguments=arguments
        ):
            match method, arguments:
                case "lower" | "toLowerCase", []:
                    return text.lower() if isinstance(text := of(receiver), str) else _UNDECIDED
                case "startswith" | "startsWith", [prefix]:
                    if isinstance(text := of(receiver), str) and isinstance(start := of(prefix), str):
                        return text.startswith(start)
                    return _UNDECIDED
                case "includes", [item]:
                    return _contains(flow, receiver, frame, of(receiver), of(item))
                case "test", [subject] if isinstance(text := of(subject), str):
                    regex = regex_of(flow, Pending(receiver, frame))
                    return text.startswith(regex.prefix) if regex and regex.prefix else _UNDECIDED
    return _looked_up(flow, node, frame, system, depth)


def _contains(flow: Flow, container: Node, frame: Frame | None, text: object, item: object) -> object:
    if not isinstance(item, str):
        return _UNDECIDED
    if isinstance(text, str):
        return item in text
    listed = constants(
        flow.local, OneOf(sequences.elements(flow.local, Pending(container, frame), container))
    )
    return _UNDECIDED if listed is None else item in listed


def _made_by(value: Value) -> Node | None:
    return value.call if type(value) is External else value.node if type(value) is Unknown else None


def _looked_up(flow: Flow, node: Node, frame: Frame | None, system: int, depth: int) -> object:
    """The value of a name, a member, or a call with no arguments."""
    form = node.form
    if isinstance(form, forms.Call) and (form.arguments or form.keywords):
        return _UNDECIDED
    name = last_name(form.callee if isinstance(form, forms.Call) else node)
    # Callers are not searched for: only a name that mentions the system is worth a wider look.
    is_named = guesses.mentions_system(name)
    results: set[object] = set()
    for value in map(unedited, (flow if is_named else flow.local).values(node, frame)):
        if type(value) is External and value.path in _NAMES:
            results.add(_NAMES[value.path][system])
        elif type(value) is Unknown and value.is_speculative:
            continue
        elif type(value) in (Unknown, External) and (made := _made_by(value)) and made is not node:
            results.add(_evaluate(flow, made, None, system, depth + 1))
        else:
            results.add(value.value if type(value) is Constant else _UNDECIDED)
    if len(results) > 1 and is_named and len(copies := copied_from(flow, Pending(node, frame)) or []) == 1:
        if type(copy := copies[0]) is Pending:
            results = {_evaluate(flow, copy.node, copy.frame, system, depth + 1)}
    result = results.pop() if len(results) == 1 else _UNDECIDED
    return system == WINDOWS if result is _UNDECIDED and guesses.means_windows(name) else result
