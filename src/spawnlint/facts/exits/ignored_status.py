"""Spawns whose failure goes unnoticed, or is reported without its cause."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.dataflow.forward_uses import Use, Walk
from spawnlint.facts.children.child import gives_own_result, own_child_of
from spawnlint.facts.guesses import is_message_function
from spawnlint.syntax import forms
from spawnlint.syntax.control import jump_ending
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.source.text import Region
    from spawnlint.syntax.forms import Node

_STATUS_MEMBERS = ("returncode", "check_returncode", "status", "exitCode")


def is_status_ignored(call: SpawnCall) -> bool:
    if not gives_own_result(call):
        return False
    if call.api.gives in (Gives.STATUS, Gives.WAIT_STATUS):
        return call.api.name != "check_call" and not Walk(call.flow).from_value(call.node)
    if call.api.gives is Gives.RESULT:
        is_checked = call.language == "python" and not call.options["check"].is_never_set
        return not is_checked and not any(map(_may_read_status, Walk(call.flow).from_value(call.node)))
    child = own_child_of(call) if call.api.gives in (Gives.PROCESS, Gives.ASYNCIO) else None
    if not child or any(use.member in _STATUS_MEMBERS for use in child.uses) or child.kills:
        return False
    if call.language == "python":
        waits = [wait.site for wait in child.waits if wait.use.member != "communicate"]
        return bool(child.waits) and not any(Walk(call.flow).from_value(wait) for wait in waits)
    listeners = child.end_listeners
    functions = [function.form for listener in listeners for function in listener.functions]
    return 0 < len(listeners) <= len(functions) and not any(
        getattr(each, "parameters", True) for each in functions
    )


def report_without_error(call: SpawnCall) -> Region | None:
    """Node: the test of `status`, where `stderr` is shown and `error`, which says why nothing ran, is not."""
    if call.language != "javascript" or call.api.gives is not Gives.RESULT or call.is_configured:
        return None
    uses = Walk(call.flow).from_value(call.node)
    members = {use.member.partition(".")[0] for use in uses}
    if members & {"", "error"}:
        return None
    for use in uses:
        if use.member == "status" and ("stderr" in members or _leads_to_message(use)):
            return use.site.region if isinstance(use.site.form, forms.Operation) else use.node.region
    return None


def _may_read_status(use: Use) -> bool:
    """A result that is handed on whole may be checked elsewhere."""
    return not use.member or use.member.partition(".")[0] in _STATUS_MEMBERS


def _leads_to_message(status: Use) -> bool:
    """The status is put into text, or its test guards a message or a `throw`."""
    test = status.site if isinstance(status.site.form, forms.Operation) else status.node
    branch = test.parent.form
    arms = branch.arms if isinstance(branch, forms.Branch) and branch.test is test else []
    is_success = getattr(test.form, "operator", "") in ("==", "not")
    failure = arms[is_success : is_success + 1]
    return isinstance(status.site.form, forms.Template) or any(map(_reports, failure))


def _reports(node: Node) -> bool:
    if node.form is forms.BLOCK or node.type in ("expression_statement", "else_clause"):
        return any(map(_reports, node.children()))
    if isinstance(node.form, forms.Call):
        return is_message_function(last_name(node.form.callee))
    return jump_ending(node) == "raise"
