"""The life of a child process: what the program does with its handle, and in what order."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.dataflow import feasibility
from spawnlint.dataflow.forward import member_uses
from spawnlint.dataflow.forward_calls import stack_of
from spawnlint.dataflow.forward_reads import classes_of
from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import ESCAPES, Path, Use, Walk, callee_paths
from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import Layer, Pending
from spawnlint.facts.children.event import Event
from spawnlint.facts.children.listener import Listener, is_listener
from spawnlint.facts.children.subclass import uses_in_subclass
from spawnlint.facts.children.wait import Wait
from spawnlint.facts.exits.status import HANDLES
from spawnlint.facts.functions import (
    callee_of,
    chain_around,
    is_awaited,
    is_whole_statement,
)
from spawnlint.facts.guesses import is_message_function
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.values import Frame
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

EXITS = {"sys.exit", "exit", "quit", "SystemExit", "os._exit", "process.exit"}
_WAITS = ("wait", "communicate", "poll")
_SIGNALS = ("kill", "terminate", "send_signal")
_FOLLOWED = ((), ("stdin",), ("stdout",), ("stderr",), ("pid",))
_WAITS_BY_PID = {"os.waitpid", "os.wait4"}
_SENDS_SIGNAL = {"os.kill", "os.killpg", "process.kill"}


def gives_own_result(call: SpawnCall) -> bool:
    is_indirect = any(each.is_deferred or Layer.PROMISIFY in each.wrappers for each in call.invocations)
    return not (is_indirect or call.is_configured)


@lru_cache(maxsize=1)  # the rules take turns on one call
def child_of(call: SpawnCall) -> Child | None:
    """What the program does with the handle, if the call gives one."""
    if call.api.gives not in HANDLES or not (gives_own_result(call) or _is_taken_from_promise(call)):
        return None
    is_in_subclass = last_name(callee_of(call.node)) == "__init__"
    if is_in_subclass and not call.callers:
        return None
    child = Child(call, is_in_subclass)
    return child if child.uses or gives_own_result(call) else None


def _is_taken_from_promise(call: SpawnCall) -> bool:
    """A promisified `exec` or `execFile` keeps the handle in the `child` of its promise."""
    is_promise = all(Layer.PROMISIFY in each.wrappers and not each.is_deferred for each in call.invocations)
    return is_promise and bool(member_uses(call.flow, "child", call.node.tree))


def own_child_of(call: SpawnCall) -> Child | None:
    """`child_of`, unless the handle escapes and is someone else's to manage."""
    child = child_of(call)
    return child if child and not child.escapes else None


class Child:
    def __init__(self, call: SpawnCall, is_in_subclass: bool) -> None:
        self.call, self.flow = call, call.flow
        self.is_asyncio = call.api.gives is Gives.ASYNCIO
        self.start, *callers = call.callers if is_in_subclass else (call.node, *call.callers)
        self.stack = stack_of(self.start, callers)
        walk = Walk(self.flow, _is_followed)
        if gives_own_result(call):
            uses = walk.from_value(self.start, self.stack)
        else:
            uses = [use for use in walk.from_value(self.start, self.stack, ("child",)) if not use.keys]
        if call.language == "python":
            uses += uses_in_subclass(self, walk, uses, class_around(call.node) if is_in_subclass else None)
        self.uses = [use for use in uses if self._can_run(use)] if call.callers else uses

    def _can_run(self, use: Use) -> bool:
        return feasibility.can_run(self.flow, use.node, self.frame_at(use.node))

    def frame_at(self, node: Node) -> Frame | None:
        """That of the function around a node, be it the one that starts the child or a caller of that."""
        return next((each for each in self._frames if each.function.contains(node)), self.call.frame)

    @cached_property
    def _frames(self) -> list[Frame]:
        """Innermost first. A frame knows its caller's only through the arguments."""
        frames = [self.call.frame] if self.call.frame else []
        for frame in frames:
            given = (*frame.arguments.positional, *(field.value for field in frame.arguments.keywords))
            around = dict.fromkeys((frame.outer, *(each.frame for each in given if type(each) is Pending)))
            frames += [each for each in around if each and each not in frames]
        return frames

    @cached_property
    def variable(self) -> Node | None:
        """The name or field that a statement of its own gives the handle to, where no caller gets it too."""
        assignment = chain_around(self.start).parent
        form = assignment.form
        if not isinstance(form, forms.Assign) or form.operator or not is_whole_statement(assignment):
            return None
        is_returned = any(
            len(use.stack) < len(self.stack) and use.origin is not self.start for use in self.uses
        )
        return form.target if last_name(form.target) and not is_returned else None

    @property
    def is_put_in_field(self) -> bool:
        """The function that starts it leaves the handle in its object, for whoever calls it."""
        handle = self.start.parent if is_awaited(self.start) else chain_around(self.start)
        target = getattr(handle.parent.form, "target", None)
        holder = target.form.target if target and isinstance(target.form, forms.Member) else None
        return bool(holder and classes_of(self.flow, holder))

    def events(self, uses: list[Use]) -> list[Event]:
        return [Event(self.flow, use) for use in uses]

    @cached_property
    def escapes(self) -> list[Event]:
        """Where the handle goes to code that cannot be seen."""
        leaving = (use for use in self.uses if not use.path and use.kind in ESCAPES)
        return self.events(
            [
                use
                for use in leaving
                if not (is_listener(self.flow, use) or _is_bound_to(use) or _is_shown(use))
            ]
        )

    @property
    def is_context_managed(self) -> bool:
        return any(not use.path and use.kind is Move.ENTERED for use in self.uses)

    @cached_property
    def waits(self) -> list[Wait]:
        uses = (use for use in self.uses if use.member in _WAITS)
        return [Wait(self.flow, use, self.is_asyncio, self.frame_at(use.node)) for use in uses]

    @property
    def waits_by_pid(self) -> list[Event]:
        """Calls such as `os.waitpid(child.pid, 0)`, which block."""
        calls = (use for use in self.uses if use.member == "pid" and use.kind is Move.PASSED)
        return self.events(
            [
                use
                for use in calls
                if use.arguments
                and _WAITS_BY_PID & callee_paths(self.flow.local, use.site)
                and constants(self.flow.local, Pending(use.arguments[-1], None)) == (0,)
            ]
        )

    @cached_property
    def kills(self) -> list[Event]:
        """Calls of `kill`, `terminate` and `send_signal`."""
        return self.events([use for use in self.uses if use.member in _SIGNALS and use.kind is Move.CALLED])

    @cached_property
    def possible_kills(self) -> list[Event]:
        """`kills`, and each use of the pid or of a method that could end the child some other way."""
        return self.events(
            [
                use
                for use in self.uses
                if use.member.partition(".")[0] in _SIGNALS or (use.member == "pid" and _may_kill_by(use))
            ]
        )

    @cached_property
    def kills_by_pid(self) -> list[Event]:
        """Calls such as `os.killpg(os.getpgid(child.pid), …)` and `process.kill(-child.pid)`."""
        return [
            Event(self.flow, use, above)
            for use in self.uses
            if use.member == "pid"
            for above in use.node.ancestry()[1:3]
            if _SENDS_SIGNAL & callee_paths(self.flow.local, above)
        ]

    @property
    def is_stopped_elsewhere(self) -> bool:
        """A way to stop it is handed on, to a timer or an exit hook."""
        return any(use.member in _SIGNALS and use.kind is not Move.CALLED for use in self.uses)

    def uses_of(self, stream: str) -> list[Use]:
        """Those of a stream by its name, or by its place in Node's `stdio`. Mere tests are left out."""
        return [
            use
            for use in self.uses
            if use.path[:1] in ((stream,), ("stdio",))
            and not (len(use.path) == 1 and use.kind is Move.TESTED)
        ]

    @cached_property
    def listeners(self) -> list[Listener]:
        return [Listener(self.flow, use) for use in self.uses if is_listener(self.flow, use)]

    @property
    def end_listeners(self) -> list[Listener]:
        return [each for each in self.listeners if not each.name and each.event in ("exit", "close")]

    def handles_errors_of(self, stream: str = "") -> bool:
        """Whether something hears an `error` event of the child, or of one of its streams."""
        if any(listener.hears_errors for listener in self.listeners if listener.name == stream):
            return True
        return self.has_global_error_handler

    @property
    def has_global_error_handler(self) -> bool:
        trees = {self.flow.tree, self.start.tree}
        events = (node for tree in trees for node in tree.nodes_of("uncaughtException", tree.root))
        calls = (above for node in events for above in node.ancestry()[1:3])
        return any(callee_paths(self.flow.local, call) & {"process.on", "process.once"} for call in calls)


def _is_followed(path: Path) -> bool:
    return path in _FOLLOWED


def _is_shown(use: Use) -> bool:
    return use.kind is Move.PASSED and is_message_function(last_name(callee_of(use.site)))


def _is_bound_to(use: Use) -> bool:
    """The second `child` in `child.kill.bind(child)`."""
    form = callee_of(use.site).form
    return isinstance(form, forms.Member) and form.key == "bind" and last_name(form.target) == "kill"


def _may_kill_by(pid: Use) -> bool:
    """A pid that is tested, or only goes into a message, ends nothing."""
    above = (each for each in pid.node.ancestry()[1:5] if each.owner is pid.node.owner)
    calls = [each for each in above if isinstance(each.form, forms.Call)]
    if calls and (is_message_function(last_name(callee_of(calls[-1]))) or _is_raised(calls[-1])):
        return False
    return pid.kind not in (Move.TESTED, Move.SHOWN) or bool(calls)


def _is_raised(node: Node) -> bool:
    return isinstance(form := node.parent.form, forms.Jump) and form.keyword == "raise"
