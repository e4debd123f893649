"""A Python program's wait for a child, and what runs when it times out."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_uses import Use, callee_paths
from spawnlint.dataflow.values import is_falsy, is_nothing
from spawnlint.facts.event import Event
from spawnlint.syntax import forms
from spawnlint.syntax.control import can_follow, jump_ending, loops_around

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node


class Wait(Event):
    """`wait`, `communicate` or `poll`."""

    def __init__(self, flow: Flow, use: Use, is_asyncio: bool) -> None:
        super().__init__(use)
        self._flow, self.is_asyncio = flow, is_asyncio

    @cached_property
    def has_timeout(self) -> bool:
        if not self.is_asyncio:
            return self._is_set(_argument(self.site, "timeout", 0 if self.name == "wait" else 1))
        if "asyncio.wait_for" in callee_paths(self._flow, self.site.parent):
            return self._is_set(_argument(self.site.parent, "timeout", 1))
        blocks = [above.form for above in self.site.ancestry() if above.owner is self.site.owner]
        items = [item for block in blocks if isinstance(block, forms.With) for item in block.items]
        return any("asyncio.timeout" in callee_paths(self._flow, item) for item in items)

    def _is_set(self, argument: Node | None) -> bool:
        is_called = self.use.kind == "called"
        return bool(is_called and argument and not all(map(is_nothing, self._flow.local.values(argument))))

    @property
    def sends_input(self) -> bool:
        data = (
            _argument(self.site, "input", 0)
            if (self.name, self.use.kind) == ("communicate", "called")
            else None
        )
        return bool(data and not all(map(is_falsy, self._flow.local.values(data))))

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


def _argument(node: Node, name: str, index: int) -> Node | None:
    if not isinstance(call := node.form, forms.Call):
        return None
    by_name = next((entry.value for entry in call.keywords if entry.key == name), None)
    by_position = call.arguments[index] if index < len(call.arguments) else None
    return by_name or (None if by_position and isinstance(by_position.form, forms.Spread) else by_position)


def _is_guarded(node: Node) -> bool:
    form = node.parent.form
    if isinstance(form, forms.With):
        return any("suppress" in item.text or "raises" in item.text.lower() for item in form.items)
    return isinstance(form, forms.Try) and node is not form.final
