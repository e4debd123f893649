"""The life of a child process: what the file does with its handle, and in what order."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_uses import Use, callee_paths, uses_of
from spawnlint.facts.event import Event
from spawnlint.facts.listener import Listener, is_listener
from spawnlint.facts.wait import Wait
from spawnlint.syntax import forms
from spawnlint.syntax.control import loops_around
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_WAITS = ("wait", "communicate", "poll")
_SIGNALS = ("kill", "terminate", "send_signal")
_MESSAGE_FUNCTION = r"(?i)print|log|debug|info|warn|error|exception|write"
_READS_TO_END = ("read", "readlines")


def child_of(call: SpawnCall) -> Child | None:
    """What the program does with the handle, if the call gives one."""
    return call.child


class Child:
    def __init__(self, flow: Flow, call: Node, is_asyncio: bool) -> None:
        self._flow, self.is_asyncio = flow, is_asyncio
        self.uses = uses_of(flow, call)

    @cached_property
    def escapes(self) -> bool:
        """Whether the handle is stored, returned or passed on."""
        kinds = ("passed", "stored", "returned")
        return any(
            not use.member
            and use.kind in kinds
            and not is_listener(self._flow, use)
            and not _is_bound_to(use)
            for use in self.uses
        )

    @property
    def is_context_managed(self) -> bool:
        return any(not use.member and use.kind == "entered" for use in self.uses)

    @cached_property
    def waits(self) -> list[Wait]:
        return [Wait(self._flow, use, self.is_asyncio) for use in self.uses if use.member in _WAITS]

    @cached_property
    def kills(self) -> list[Event]:
        """Calls of `kill`, `terminate` and `send_signal`."""
        return [Event(use) for use in self.uses if use.member in _SIGNALS and use.kind == "called"]

    @cached_property
    def possible_kills(self) -> list[Event]:
        """`kills`, and each use of the pid or of a method that could end the child some other way."""
        return [
            Event(use)
            for use in self.uses
            if use.member.partition(".")[0] in _SIGNALS or (use.member == "pid" and _may_kill_by(use))
        ]

    @property
    def is_stopped_elsewhere(self) -> bool:
        """A way to stop it is handed on, to a timer or an exit hook."""
        return any(use.member in _SIGNALS and use.kind != "called" for use in self.uses)

    def touches(self, stream: str) -> list[Event]:
        """Whatever may read or close an output stream, or hands it to other code."""
        idle = {each.use for each in self.listeners if each.event in ("end", "close", "error")}
        return [
            Event(use)
            for use in self.uses
            if use.member.partition(".")[0] in (stream, "stdio")
            and not (use.member == stream and use.kind == "tested")
            and not use.member.endswith(".setEncoding")
            and use not in idle
        ]

    def reads_to_end(self, stream: str) -> list[Event]:
        """Reads that block this function until a stream ends."""

        def is_read_to_end(use: Use) -> bool:
            if use.kind != "called":
                return use.member == stream and use.kind == "iterated"
            if self.is_asyncio and use.site.parent.type != "await":
                return False
            is_line_loop = use.member == f"{stream}.readline" and any(loops_around(use.site))
            return is_line_loop or (
                use.member in [f"{stream}.{name}" for name in _READS_TO_END] and not use.arguments
            )

        def is_iterated(use: Use) -> bool:  # `iter(child.stdout.readline, b"")`
            return use.member == f"{stream}.readline" and "iter" in callee_paths(self._flow, use.site)

        return [Event(use, use.node) for use in self.uses if is_read_to_end(use) or is_iterated(use)]

    @cached_property
    def listeners(self) -> list[Listener]:
        return [Listener(self._flow, use) for use in self.uses if is_listener(self._flow, use)]

    @property
    def end_listeners(self) -> list[Listener]:
        return [each for each in self.listeners if not each.name and each.event in ("exit", "close")]

    @property
    def handles_error(self) -> bool:
        # `events.once` also listens for `error`, and so does a handler for uncaught exceptions.
        own = [listener for listener in self.listeners if not listener.name]
        is_heard = any(listener.event in ("error", None) or listener.is_events_once for listener in own)
        return is_heard or self._flow.tree.has("uncaughtException")


def _is_bound_to(use: Use) -> bool:
    """The second `child` in `child.kill.bind(child)`."""
    return isinstance(call := use.site.form, forms.Call) and call.callee.text.endswith(".kill.bind")


def _may_kill_by(pid: Use) -> bool:
    """A pid that is tested, or only goes into a message, ends nothing."""
    call = next((above for above in pid.node.ancestry()[1:5] if isinstance(above.form, forms.Call)), None)
    if (
        call
        and isinstance(call.form, forms.Call)
        and re.search(_MESSAGE_FUNCTION, last_name(call.form.callee))
    ):
        return False
    return pid.kind not in ("tested", "shown") or bool(call and "kill" in call.text.lower())
