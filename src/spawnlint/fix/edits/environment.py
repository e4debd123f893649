"""Putting the parent's environment under a child's."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.values import External, Pending, Record, unedited
from spawnlint.fix.edits import Change, lists, surround
from spawnlint.fix.edits.imports import imported
from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of, last_name

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node


def spread_parent(call: SpawnCall) -> list[Change] | str:
    """The changes, or why there are none. A mapping that `env` names may have other uses, and is left."""
    given = [found.value for found in call.options["env"].found if found.region]
    if len(given) != 1 or type(value := given[0]) is not Pending:
        return "`env` is set in several places"
    node = value.node
    is_sure = all(type(unedited(each)) is Record for each in call.flow.values(node))
    if call.language == "python":
        environ, changes = imported(node, "os", "environ")
        spread, opening, closing = f"**{environ}", f"{{**{environ}, **", "}"
        if not isinstance(node.form, forms.Name | forms.Member | forms.Call):
            opening, closing = opening + "(", ")}"
        if not is_sure:
            return "`env` may be `None`"
    else:
        if _shadows_process(call, node):
            return "`process` means something else here"
        key = "env: " if node.type == "shorthand_property_identifier" else ""
        spread, opening, closing, changes = "...process.env", key + "{ ...process.env, ...", " }", []
    form = node.form
    if isinstance(form, forms.Mapping):
        changes += lists.prepend_item(node, spread)
    elif isinstance(form, forms.Call) and last_name(form.callee) == "dict" and not form.arguments:
        changes += lists.prepend_item(node, spread.removeprefix("**"))
    else:
        changes += surround(node, opening, closing)
    return changes


def _shadows_process(call: SpawnCall, at: Node) -> bool:
    names = [node for node in at.tree.nodes_of("process", at.tree.root) if isinstance(node.form, forms.Name)]
    values = (unedited(value) for name in names if binder_of(name) for value in call.flow.local.values(name))
    return any(type(value) is not External or value.path != "process" for value in values)
