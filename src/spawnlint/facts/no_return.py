"""Calls that end the program or always raise."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.library import results_of
from spawnlint.facts import guesses
from spawnlint.facts.copies import frames_of, path_of
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.values import Frame
    from spawnlint.syntax.forms import Node

_EXITS = frozenset({"process.exit", "process.abort", "Deno.exit", "sys.exit", "os._exit", "exit", "quit"})


def never_returns(flow: Flow, node: Node, call: forms.Call, frame: Frame | None) -> bool:
    if frames := frames_of(flow, node, frame):
        return all(_ends_abruptly(flow, inner) for inner in frames)
    path = path_of(flow, call.callee, frame)
    is_usage_error = path.startswith("argparse.") and path.endswith(".error")
    return path in _EXITS or is_usage_error or guesses.never_returns(last_name(call.callee))


def _ends_abruptly(flow: Flow, frame: Frame) -> bool:
    last: Node = getattr(frame.function.form, "body", frame.function)
    while (last.form is forms.BLOCK or last.type == "expression_statement") and (children := last.children()):
        last = children[-1]
    if isinstance(last.form, forms.Call):
        return never_returns(flow, last, last.form, frame)
    return (
        isinstance(last.form, forms.Jump) and last.form.keyword == "raise" and not results_of(frame.function)
    )
