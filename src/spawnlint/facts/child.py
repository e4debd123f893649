"""The life of a child process: what the file does with its handle, and in what order."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.analysis.texts import constants
from spawnlint.analysis.values import Closure, Pending, is_falsy, is_nothing
from spawnlint.facts.uses import Use, callee_paths, promise_around, uses_of
from spawnlint.syntax import forms
from spawnlint.syntax.control import can_follow, completes_cover, jump_ending, loops_around
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.analysis.flow import Flow
    from spawnlint.model import Span
    from spawnlint.syntax.forms import Node

_LISTENS = ("on", "once", "addListener", "prependListener", "prependOnceListener")
_SIGNALS = ("kill", "terminate", "send_signal")
_MESSAGE_FUNCTION = r"(?i)print|log|debug|info|warn|error|exception|write"
_READS_TO_END = ("read", "readlines")


class Event:
    """One thing done with a handle."""

    def __init__(self, use: Use, site: Node | None = None) -> None:
        self.use, self.site = use, site or use.site
        self.name = use.member
        self.span: Span = self.site.span
        self.head: Span = (self.site.start, use.node.end)
        self.is_shared = use.is_shared  # it may act on another child

    def can_follow(self, earlier: Event) -> bool:
        return self.use is not earlier.use and can_follow(self.site, earlier.site, self.use.origin)

    def always_precedes(self, later: Event) -> bool:
        is_earlier = self.site.owner is later.site.owner and self.site.end <= later.site.start
        return is_earlier and completes_cover(self.site, later.site, set())

    def comes_after(self, earlier: Event) -> bool:
        """It comes later in the same function, on some path."""
        is_later = self.site.owner is earlier.site.owner and earlier.site.end <= self.site.start
        return is_later and can_follow(self.site, earlier.site)


class Wait(Event):
    """`wait`, `communicate` or `poll`."""

    has_timeout = False
    sends_input = False
    is_asyncio = False

    @property
    def blocks_without_reading(self) -> bool:
        if self.name == "poll":
            loop = next(loops_around(self.site), None)
            source = loop and getattr(loop.form, "source", None)
            return bool(source and source.contains(self.site))
        is_concurrent = self.site.parent.type == "call" and "wait_for" not in self.site.parent.text
        return self.name == "wait" and self.use.kind == "called" and not (self.is_asyncio and is_concurrent)

    @property
    def is_retried(self) -> bool:
        """Its timeout is caught inside a loop that goes on."""
        loop = next(loops_around(self.site), None)
        return bool(
            loop
            and not loop.contains(self.use.origin)
            and any(loop.contains(guard) and not self._leaves(guard) for guard in self._guards())
        )

    def is_followed_on_timeout_by(self, event: Event) -> bool:
        if event.use is self.use or event.site.owner is not self.site.owner:
            return event.use is not self.use
        for guard in self._guards():
            form = guard.form
            clauses = [*self._handlers(form), form.final] if isinstance(form, forms.Try) else []
            if any(clause and clause.contains(event.site) for clause in clauses):
                return True
            if event.site.start >= guard.end and not self._leaves(guard) and can_follow(event.site, guard):
                return True
        return False

    def _handlers(self, statement: forms.Try) -> list[Node]:
        """The one that catches its timeout, if any does."""
        names = r"Timeout(?:Error)?\b" if self.is_asyncio else r"Timeout(?!Error)|SubprocessError"
        caught = ((handler, getattr(handler.form, "caught", None)) for handler in statement.handlers)
        return [
            each
            for each, types in caught
            if not types or re.search(rf"{names}|\b(?:Base)?Exception\b", types.text)
        ][:1]

    def _leaves(self, guard: Node) -> bool:
        """Whether the code after a guard is skipped on a timeout."""
        form = guard.form
        return isinstance(form, forms.Try) and all(
            jump_ending(each) in ("return", "raise") for each in self._handlers(form)
        )

    def _guards(self) -> list[Node]:
        """The `try` statements and `suppress` blocks that see its timeout."""
        return [
            above.parent
            for above in self.site.ancestry()
            if above.owner is self.site.owner and _is_guarded(above)
        ]


class Listener(Event):
    event: str | None = None  # None where the name is not constant
    callback: Node | None = None

    @property
    def awaited(self) -> Event | None:
        """`await once(child, …)`, or the `await new Promise(…)` that holds this listener."""
        promise = promise_around(self.site.owner) if self.callback else self.site
        return (
            Event(self.use, promise.parent) if promise and promise.parent.type == "await_expression" else None
        )


class Child:
    def __init__(self, flow: Flow, call: Node, is_asyncio: bool) -> None:
        self._flow, self.is_asyncio = flow, is_asyncio
        self.uses = uses_of(flow, call)

    @cached_property
    def escapes(self) -> bool:
        """Whether the handle is stored, returned or passed on."""
        kinds = ("passed", "stored", "returned")
        return any(
            not use.member and use.kind in kinds and not self._is_awaited_event(use) and not _is_bound_to(use)
            for use in self.uses
        )

    @property
    def is_context_managed(self) -> bool:
        return any(not use.member and use.kind == "entered" for use in self.uses)

    def _is_awaited_event(self, use: Use) -> bool:
        return use.kind == "passed" and bool(
            {"events.once", "events.EventEmitter.once"} & callee_paths(self._flow, use.site)
        )

    @cached_property
    def waits(self) -> list[Wait]:
        return [self._wait(use) for use in self.uses if use.member in ("wait", "communicate", "poll")]

    def _wait(self, use: Use) -> Wait:
        wait, call = Wait(use), use.site.form
        wait.is_asyncio = self.is_asyncio
        if use.kind != "called" or not isinstance(call, forms.Call):
            return wait
        timeout = _argument(call, "timeout", 0 if use.member == "wait" else 1)
        wait.has_timeout = bool(timeout) and not all(map(is_nothing, self._flow.values(timeout or use.node)))
        if self.is_asyncio:
            wait.has_timeout = self._is_under_asyncio_timeout(use.site)
        if use.member == "communicate" and (data := _argument(call, "input", 0)):
            wait.sends_input = not all(map(is_falsy, self._flow.local.force(Pending(data, None))))
        return wait

    def _is_under_asyncio_timeout(self, call: Node) -> bool:
        if isinstance(outer := call.parent.form, forms.Call) and "asyncio.wait_for" in callee_paths(
            self._flow, call.parent
        ):
            timeout = _argument(outer, "timeout", 1)
            return bool(timeout and not all(map(is_nothing, self._flow.values(timeout))))
        blocks = [above.form for above in call.ancestry() if above.owner is call.owner]
        items = [item for block in blocks if isinstance(block, forms.With) for item in block.items]
        return any("asyncio.timeout" in callee_paths(self._flow, item) for item in items)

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
        """Those on the child itself, and on its streams."""
        listeners = []
        for use in self.uses:
            is_awaited = not use.member and self._is_awaited_event(use)
            if is_awaited or (use.kind == "called" and use.member.rpartition(".")[2] in _LISTENS):
                listener, arguments = Listener(use), use.arguments[is_awaited:]
                listener.name = use.member.rpartition(".")[0]
                names = constants(self._flow, Pending(arguments[0], None)) if arguments else None
                listener.event = str(names[0]) if names and len(names) == 1 else None
                listener.callback = arguments[1] if len(arguments) > 1 and not is_awaited else None
                listeners.append(listener)
        return listeners

    @property
    def end_listeners(self) -> list[Listener]:
        return [each for each in self.listeners if not each.name and each.event in ("exit", "close")]

    @property
    def handles_error(self) -> bool:
        # `events.once` also listens for `error`, and so does a handler for uncaught exceptions.
        own = [listener for listener in self.listeners if not listener.name]
        is_heard = any(listener.event in ("error", None) or listener.use.kind == "passed" for listener in own)
        return is_heard or bool(self._flow.tree.find("uncaughtException", self._flow.tree.root))

    def functions_of(self, listener: Listener) -> list[Node]:
        values = self._flow.values(listener.callback) if listener.callback else ()
        return [value.node for value in values if type(value) is Closure]


def _argument(call: forms.Call, name: str, index: int) -> Node | None:
    by_name = next((entry.value for entry in call.keywords if entry.key == name), None)
    by_position = call.arguments[index] if index < len(call.arguments) else None
    return by_name or (None if by_position and isinstance(by_position.form, forms.Spread) else by_position)


def _is_guarded(node: Node) -> bool:
    form = node.parent.form
    if isinstance(form, forms.With):
        return any("suppress" in item.text or "raises" in item.text.lower() for item in form.items)
    return isinstance(form, forms.Try) and node is not form.final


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
