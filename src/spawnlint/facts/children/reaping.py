"""Python: whether a kill leaves a child that somebody has to wait for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_uses import callee_paths
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import Pending
from spawnlint.facts.children.child import EXITS
from spawnlint.facts.children.event import Event
from spawnlint.facts.functions import (
    arguments_of,
    calls_in,
    mentions_of,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow


def ends_child(flow: Flow, kill: Event) -> bool:
    """Whether the signal that a kill sends is one to stop the child, rather than to prod it."""
    if kill.name in ("kill", "terminate"):
        return True
    signals = arguments_of(kill.site)[-1:]
    return any(
        last_name(each) in ("SIGKILL", "SIGTERM")
        or constants(flow.local, Pending(each, None)) in ((9,), (15,))
        for each in signals
    )


def is_last_act(flow: Flow, event: Event) -> bool:
    """This process exits straight after it, so that the system reaps the child."""
    function = event.trace[0].owner
    if any(
        "atexit.register" in callee_paths(flow.local, each.parent) for each in mentions_of(flow, function)
    ):
        return True
    for site in event.trace:
        block = next((above for above in site.ancestry() if above.form is forms.BLOCK), None)
        later = (call for call in calls_in(block) if call.start > site.end) if block else ()
        if any(EXITS & callee_paths(flow.local, call) and call.parent.parent is block for call in later):
            return True
    return False
