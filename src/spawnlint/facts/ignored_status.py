"""Spawns whose failure goes unnoticed, or is reported without its cause."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.dataflow.forward_uses import Use, Walk
from spawnlint.facts.child import gives_own_result, own_child_of
from spawnlint.syntax import forms
from spawnlint.syntax.control import jump_ending

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.source.text import Region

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
    """The status is put into text, or its test guards a `throw`."""
    branch = status.site.parent.form
    arms = branch.arms[:1] if isinstance(branch, forms.Branch) and branch.test is status.site else []
    return isinstance(status.site.form, forms.Template) or "raise" in map(jump_ending, arms)
