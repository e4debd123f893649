"""Recognising code that only runs on Windows."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import Unknown, Value
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of, implied_by
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node

_WINDOWS_NAME = r"(?i)windows|win32|mswin|(?:^|_|is|on)win(?:$|_)"
_WINDOWS_STRING = r"""(?i)["'`](?:win|win32|windows|nt)["'`]|/\^win"""
_WINDOWS_PROGRAM = r"(?i).*\.(?:exe|bat|cmd)|cmd|dir|start|mklink|powershell|taskkill|tasklist|wmic|reg|where"


def is_windows_only(flow: Flow, node: Node, programs: list[str]) -> bool:
    names = [os.path.basename(flow.tree.source.path).partition(".")[0]]
    for above in node.ancestry():
        if isinstance(form := above.form, forms.Function | forms.Class) and form.name:
            names.append(form.name.text)
    return (
        any(re.search(_WINDOWS_NAME, name) and not re.search("(?i)no[nt]_?win", name) for name in names)
        or (bool(programs) and all(re.fullmatch(_WINDOWS_PROGRAM, program) for program in programs))
        or any(_means_windows(flow, test, holds) for test, holds in conditions_of(node))
    )


def is_true_off_windows(flow: Flow, value: Value) -> bool:
    """As `os.name != "nt"` is."""
    test = value.node if type(value) is Unknown else None
    return bool(
        test
        and isinstance(test.form, forms.Operation)
        and any(_means_windows(flow, *each) for each in implied_by(test, False))
    )


def _means_windows(flow: Flow, test: Node, holds: bool, depth: int = 0) -> bool:
    form = test.form
    if isinstance(form, forms.Operation):
        holds = holds != (form.operator in ("!=", "not in"))
        if form.operator in ("or", "and"):
            return False
        return bool(
            re.search(_WINDOWS_STRING, test.text) if holds else re.search("""["']posix["']""", test.text)
        )
    if isinstance(form, forms.Name) and depth < 3:
        writes = [write.parent.form for write in flow.places.variable(test).writes]
        sources = [write.value for write in writes if isinstance(write, forms.Assign) and write.value]
        implied = [each for source in sources[:1] for each in implied_by(source, holds)]
        if any(_means_windows(flow, *each, depth + 1) for each in implied):
            return True
    name = last_name(form.callee if isinstance(form, forms.Call) else test)
    return holds and bool(re.search(_WINDOWS_NAME, name) or re.search(_WINDOWS_STRING, test.text))
