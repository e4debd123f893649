"""A Python program's wait for a child, and what runs when it times out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import Use, callee_paths
from spawnlint.dataflow.values import External, Items, Pending, is_falsy, is_nothing, unedited
from spawnlint.facts.children.event import Event
from spawnlint.facts.functions import callee_of, calls_leading_to, context_managers_of, is_awaited, nodes_in
from spawnlint.syntax import forms
from spawnlint.syntax.control import can_follow, jump_ending, loops_around
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.values import Frame
    from spawnlint.syntax.forms import Node

_DEADLINES = {"asyncio.timeout", "asyncio.timeout_at", "async_timeout.timeout", "async_timeout.timeout_at"}
_WAITERS = {"asyncio.gather", "asyncio.wait_for"}
_TASKS = {"asyncio.create_task", "asyncio.ensure_future"}
_IN_THREAD = ("to_thread", "run_in_executor")
_CATCH_ALL = ("Exception", "BaseException")


class Wait(Event):
    """`wait`, `communicate` or `poll`."""

    def __init__(self, flow: Flow, use: Use, is_asyncio: bool, frame: Frame | None) -> None:
        super().__init__(flow, use)
        self.is_asyncio, self._frame = is_asyncio, frame
        self.is_called = use.kind is Move.CALLED
        if is_asyncio and self.is_called:
            self.site = _point_of_use(flow, self.site)
            self.trace = (*self.trace[:-1], self.site)

    @cached_property
    def has_timeout(self) -> bool:
        if not self.is_asyncio:
            return self._is_set(_argument(self.site, "timeout", 0 if self.name == "wait" else 1))
        closure_calls = calls_leading_to(self._flow, self.trace[0].owner, self.use.origin.owner)
        waiters = (
            each for site in (*self.own_trace, *closure_calls) for each in waiters_of(self._flow, site)
        )
        timed = (each for each in waiters if "asyncio.wait_for" in callee_paths(self._flow, each))
        if any(self._is_set(_argument(each, "timeout", 1)) for each in timed):
            return True
        blocks = (above for above in self.site.ancestry() if above.owner is self.site.owner)
        calls = (call for block in blocks for call in context_managers_of(block))
        return any(_DEADLINES & callee_paths(self._flow, call) for call in calls)

    def _is_set(self, argument: Node | None) -> bool:
        values = self._flow.local.values(argument, self._frame) if self.is_called and argument else ()
        return not all(map(is_nothing, values))

    @property
    def sends_input(self) -> bool:
        data = _argument(self.use.site, "input", 0) if self.name == "communicate" and self.is_called else None
        return bool(data and not all(map(is_falsy, self._flow.local.values(data, self._frame))))

    @property
    def blocks_without_reading(self) -> bool:
        if self.name == "poll":
            # In `while any(child.poll() is None for child in children)`, each turn sees every child.
            return bool(loops_testing(self.site)) or any(
                _decides_end_of(loop, self.site) for loop in self.loops
            )
        if not self.is_called:  # `await asyncio.to_thread(child.wait)`
            return (
                self.name == "wait"
                and is_awaited(self.site)
                and last_name(callee_of(self.site)) in _IN_THREAD
            )
        is_waited_for = not self.is_asyncio or is_awaited([self.site, *waiters_of(self._flow, self.site)][-1])
        return self.name == "wait" and is_waited_for

    @property
    def is_retried(self) -> bool:
        """Its timeout is caught inside a loop that goes on."""
        guards = [guard for site in self.trace for guard in _guards(site) if not self._leaves(guard)]
        return any(loop.contains(guard) for loop in self.loops for guard in guards)

    @property
    def expects_timeout(self) -> bool:
        """It checks that a server stays up: the program raises if the child ends, not if time runs out."""
        guard = next(iter(_guards(self.site)), None)
        if not guard or not isinstance(form := guard.form, forms.Try) or not self._is_swallowed_by(guard):
            return False
        after = [each for each in guard.parent.children() if each.start >= guard.end][:1]
        on_end = [each for each in guard.children() if each not in (*form.handlers, form.final)]
        return any(
            jump_ending(each) == "raise" for each in (*on_end, *(after if self._leaves(guard) else ()))
        )

    def is_followed_on_timeout_by(self, event: Event) -> bool:
        if event.use is self.use:
            return False
        pairs = self.beside(event)
        return not pairs or any(self._runs_on_timeout(mine, theirs) for mine, theirs in pairs)

    def _runs_on_timeout(self, site: Node, later: Node) -> bool:
        inner = self.trace[self.trace.index(site) + 1 :] if site in self.trace else self.trace
        if any(self._is_swallowed_by(guard) for each in inner for guard in _guards(each)):
            return can_follow(later, site)
        for guard in _guards(site):
            form = guard.form
            clauses = [*self._handlers(form), form.final] if isinstance(form, forms.Try) else []
            if any(clause and clause.contains(later) for clause in clauses):
                return True
            if later.start >= guard.end and not self._leaves(guard) and can_follow(later, guard):
                return True
        return False

    def _handlers(self, statement: forms.Try) -> list[Node]:
        """The one that catches its timeout, if any does."""
        own = ("TimeoutError", "CancelledError") if self.is_asyncio else ("TimeoutExpired", "SubprocessError")

        def catches(handler: Node) -> bool:
            classes = handler.children()[:-1]
            names = {name for each in classes for name in _class_names(self._flow, each)}
            return not classes or not names.isdisjoint((*own, *_CATCH_ALL))

        return list(filter(catches, statement.handlers))[:1]

    def _leaves(self, guard: Node, jumps: tuple[str, ...] = ("return", "raise")) -> bool:
        """Whether the code after a guard is skipped on a timeout."""
        form = guard.form
        return isinstance(form, forms.Try) and all(
            jump_ending(each) in jumps for each in self._handlers(form)
        )

    def _is_swallowed_by(self, guard: Node) -> bool:
        return not self._leaves(guard, ("raise",))


def waiters_of(flow: Flow, coroutine: Node) -> Iterator[Node]:
    """The calls of `asyncio.gather` and `asyncio.wait_for` around it, innermost first."""
    while _WAITERS & callee_paths(flow.local, coroutine := coroutine.parent):
        yield coroutine


def _point_of_use(flow: Flow, coroutine: Node) -> Node:
    """Where a coroutine or its task is read, if it is kept in a variable that is read once."""
    kept = coroutine.parent if _TASKS & callee_paths(flow.local, coroutine.parent) else coroutine
    if isinstance(form := kept.parent.form, forms.Assign) and isinstance(form.target.form, forms.Name):
        reads = list(flow.places.variable(form.target).readers.get(form.target, ()))
        if len(reads) == 1:
            return reads[0]
    return coroutine


def loops_testing(node: Node) -> list[Node]:
    """The `while` loops whose test holds a node."""
    tests = ((loop, getattr(loop.form, "source", None)) for loop in loops_around(node))
    return [loop for loop, test in tests if test and test.contains(node)]


def _guards(site: Node) -> list[Node]:
    """The `try` statements and `suppress` blocks of its function that see what a node raises."""
    return [above.parent for above in site.ancestry() if above.owner is site.owner and _is_guarded(above)]


def _is_guarded(node: Node) -> bool:
    form = node.parent.form
    if isinstance(form, forms.With):
        calls = context_managers_of(node.parent)
        return any(last_name(callee_of(call)) in ("suppress", "raises", "assertRaises") for call in calls)
    return isinstance(form, forms.Try) and node is not form.final


def _class_names(flow: Flow, caught: Node, depth: int = 3) -> Iterator[str]:
    """What the classes of an `except` clause are called where they are defined."""
    if isinstance(form := caught.form, forms.Assign) and form.value:
        caught = form.value
    yield last_name(caught)
    for value in map(unedited, flow.local.values(caught)):
        if type(value) is External:
            yield value.path.rpartition(".")[2]
        elif type(value) is Items and depth:
            items = (item.node for item in value.items if type(item) is Pending)
            yield from (name for item in items for name in _class_names(flow, item, depth - 1))


def _decides_end_of(loop: Node, poll: Node) -> bool:
    """The loop runs until the child ends. One that only raises then is waiting for something else."""
    if not isinstance(form := loop.form, forms.Loop) or form.source is None:
        return False
    if form.source.contains(poll) or "returncode" in map(last_name, nodes_in(form.source, ("attribute",))):
        return True
    statement = poll.parent.parent if isinstance(poll.parent.form, forms.Assign) else None
    if statement and statement.type == "expression_statement":  # `status = child.poll()`
        name = last_name(getattr(poll.parent.form, "target", poll))
        tests = [each for each in loop.tree.nodes_of(name, loop) if isinstance(each.form, forms.Name)]
    else:
        tests = [poll]
    return any(form.source.contains(test) or _ends_loop(test) for test in tests)


def _ends_loop(test: Node) -> bool:
    for above in test.ancestry():
        if isinstance(form := above.parent.form, forms.Branch) and above is form.test:
            return any(jump_ending(arm) in ("break", "return", "continue") for arm in form.arms)
    return False


def _argument(node: Node, name: str, index: int) -> Node | None:
    if not isinstance(call := node.form, forms.Call):
        return None
    by_name = next((entry.value for entry in call.keywords if entry.key == name), None)
    by_position = call.arguments[index] if index < len(call.arguments) else None
    return by_name or (None if by_position and isinstance(by_position.form, forms.Spread) else by_position)
