"""JavaScript: a Windows batch file as the program of a spawn."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import Pending, unedited
from spawnlint.facts.platform import WINDOWS, truth_on
from spawnlint.facts.spellings import spellings
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_BATCH_FILE = r"(?is).*\.(?:cmd|bat)"
_INTERPRETER = r"(?i)(?:.*[/\\])?(?:cmd|powershell|pwsh)(?:\.exe)?|process\.env\.comspec"


def batch_file_started(call: SpawnCall) -> str | None:
    """The batch file that Node is asked to start directly."""
    flow = call.flow.brief
    programs = [signature.command for signature in call.signatures]
    names = [name for program in programs for name in spellings(flow, program)]
    batch_file = next((name for name in names if re.fullmatch(_BATCH_FILE, name)), None)
    if not batch_file or not _has_no_shell(call):
        return None
    # Code that may put the command interpreter in the program's place does so for batch files.
    names += [getattr(unedited(value), "path", "") for each in programs for value in flow.force(each)]
    if any(re.fullmatch(_INTERPRETER, name) for name in names):
        return None
    if _has_branch_with_shell(call, batch_file):
        return None
    conditions = [each for node in (call.node, *call.callers) for each in conditions_of(node)]
    return None if any(_keeps_batch_files_out(call, *each) for each in conditions) else batch_file


def _has_no_shell(call: SpawnCall) -> bool:
    shell = call.options["shell"]
    return shell.is_never_set or all(
        truth_on(call.flow, each.value, WINDOWS) is False for each in shell.found
    )


def _keeps_batch_files_out(call: SpawnCall, test: Node, holds: bool) -> bool:
    """As `if (isWindows) return …` and `if (isBatch(file)) return …` do for the code after them."""
    if truth_on(call.flow, Pending(test, None), WINDOWS) is (not holds):
        return True
    makers = [test, *(getattr(value, "node", None) for value in call.flow.local.values(test))]
    for form in (maker.form for maker in makers if maker and not holds):
        if isinstance(form, forms.Call):
            receiver = [form.callee.form.target] if isinstance(form.callee.form, forms.Member) else []
            for subject in (*receiver, *form.arguments):
                texts = spellings(call.flow.brief, Pending(subject, call.frame))
                if any(re.fullmatch(_BATCH_FILE, text) for text in texts):
                    return True
    return False


def _has_branch_with_shell(call: SpawnCall, batch_file: str) -> bool:
    """Another branch of the function starts that program with `shell`, so the code tells the cases apart."""
    tree, conditions = call.node.tree, set(conditions_of(call.node))
    for key in tree.nodes_of("shell", call.node.owner):
        other = next((each for each in key.ancestry() if isinstance(each.form, forms.Call)), None)
        if other and isinstance(other.form, forms.Call) and "property_identifier" in key.type:
            is_apart = any((test, not holds) in conditions for test, holds in conditions_of(other))
            programs = (Pending(node, call.frame) for node in other.form.arguments[:1])
            if is_apart and any(batch_file in spellings(call.flow.brief, each) for each in programs):
                return True
    return False
