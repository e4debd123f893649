"""The environment that a spawn gives its child."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.dataflow.members import MISSING
from spawnlint.dataflow.mutations import edits_of
from spawnlint.dataflow.values import Edited, Field, Record, Value, is_falsy, unedited
from spawnlint.facts.guesses import is_message_function
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.spawn import SpawnCall

_DEEPEST_SPREAD = 12
_SYSTEM_PROGRAM = (
    r"(?:/usr)?/s?bin/(?!(?:env|\w*sh|python[\d.]*|node|perl)$)[\w.-]+"  # these run more programs
)


def bare_environments(call: SpawnCall) -> list[Record]:
    """The mappings that `env` can be, if none of them has `PATH` or anything that we cannot see."""
    option = call.options["env"]
    given = [value for value in option.values if not is_falsy(value)]
    records = [record for record in map(unedited, given) if type(record) is Record]
    if len(records) < len(given) or not all(_lacks_path(call, value) for value in given):
        return []
    if _needs_no_path(call) or any(_may_be_filled_elsewhere(call, record) for record in records):
        return []
    # `env or None` and `if env:` keep an empty mapping from the child.
    is_guarded = len(given) < len(option.values) or any(conditions_of(call.node))
    return [
        record
        for value, record in zip(given, records, strict=True)
        if _has_key(call.flow, value) or (_is_fallback(record) and not is_guarded)
    ]


def _lacks_path(call: SpawnCall, value: Value) -> bool:
    return all(found is MISSING for key in ("PATH", "Path") for found in call.flow.lookup(value, key))


def _has_key(flow: Flow, value: Value, depth: int = 0) -> bool:
    fields = list(value.fields) if type(value) is Record else []
    if type(value) is Edited:
        edits = flow.ask(edits_of, value.place, value.frame, 1)
        fields = [Field(None, value.base), *(field for edit in edits for field in edit.fields)]
    return depth < _DEEPEST_SPREAD and any(
        field.key is not None or any(_has_key(flow, each, depth + 1) for each in flow.force(field.value))
        for field in fields
        if field.value
    )


def _needs_no_path(call: SpawnCall) -> bool:
    """A system program that is named by its full path, as in `/sbin/ldconfig -p`, is isolated on purpose."""
    programs = [] if call.uses_shell else call.command.programs
    return bool(programs) and all(re.fullmatch(_SYSTEM_PROGRAM, program) for program in programs)


def _may_be_filled_elsewhere(call: SpawnCall, record: Record) -> bool:
    """As by `add_defaults(env)`, where that function is out of view."""
    from spawnlint.dataflow.forward_steps import Move
    from spawnlint.dataflow.forward_uses import Walk, callee_paths

    return any(
        use.kind is Move.PASSED
        and not (use.path or use.keys)
        and use.node in use.arguments
        and use.site.parent.type == "expression_statement"
        and use.site not in (call.node, *call.callers)
        and not is_message_function(last_name(getattr(use.site.form, "callee", use.site)))
        and "Object.assign" not in callee_paths(call.flow, use.site)
        for use in Walk(call.flow).from_value(record.node)
    )


def _is_fallback(empty: Record) -> bool:
    """`env={}` in a call asks for an empty environment. As a default, or in `env or {}`, it is a slip."""
    return isinstance(empty.node.parent.form, forms.Default | forms.Operation)
