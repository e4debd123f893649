"""One thing that a program does with a child, and when."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.facts.functions import callee_of, calls_leading_to
from spawnlint.syntax import forms
from spawnlint.syntax.control import can_follow, completes_cover, jump_ending, loops_around

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.forward_uses import Use
    from spawnlint.syntax.forms import Node


class Event:
    def __init__(self, flow: Flow, use: Use, site: Node | None = None) -> None:
        self._flow, self.use, self.site = flow, use, site or use.site
        self.name = use.member
        self.trace = (*(call for call, _ in use.stack), self.site)  # the calls that lead here, then the site
        # What happens in an imported helper is shown at the call that hands it the child.
        shown = next((call for call in reversed(self.own_trace) if call.tree is flow.tree), self.site)
        self.region = shown.region
        self.head = shown.region_to(use.node if shown is self.site else callee_of(shown))

    def beside(self, other: Event) -> list[tuple[Node, Node]]:
        """Where this event and another happen, as seen from a function that leads to both.

        A `kill()` inside `stop(child)` happens at that call. With no such function, either can come first.
        """
        self._flow.spend(1)  # events are compared in pairs
        mine, theirs = self.trace, other.trace
        while len(mine) > 1 and len(theirs) > 1 and mine[0] is theirs[0]:
            mine, theirs = mine[1:], theirs[1:]
        if same := [(a, b) for a in mine for b in theirs if a.owner is b.owner]:
            return same[:1]
        flow = self._flow
        return [(a, b) for a in mine for b in calls_leading_to(flow, theirs[0].owner, a.owner)] or [
            (a, b) for b in theirs for a in calls_leading_to(flow, mine[0].owner, b.owner)
        ]

    def can_follow(self, earlier: Event) -> bool:
        if self.use is earlier.use:
            return False
        pairs = self.beside(earlier)
        origins = (self.use.origin, earlier.use.origin)
        return not pairs or any(_can_follow(mine, theirs, origins) for mine, theirs in pairs)

    def always_precedes(self, later: Event) -> bool:
        pairs = self.beside(later)
        return bool(pairs) and all(a.end <= b.start and completes_cover(a, b, set()) for a, b in pairs)

    def comes_after(self, earlier: Event) -> bool:
        """It is written later, and some path leads from the other to it."""
        return any(b.end <= a.start and can_follow(a, b) for a, b in self.beside(earlier))

    @property
    def own_trace(self) -> list[Node]:
        """`trace`, without the calls that the child itself is started under."""
        return [site for site in self.trace if not _leads_to(site, self.use.origin, self.use)]

    @property
    def loops(self) -> list[Node]:
        """Those that repeat it for one and the same child."""
        loops = (loop for site in self.own_trace for loop in loops_around(site))
        return [loop for loop in loops if not loop.contains(self.use.origin)]


def _leads_to(call: Node, origin: Node, use: Use) -> bool:
    """Whether a call on the stack is one that the child is started under."""
    functions = [function for _, function in use.stack]
    calls = [each for each, _ in use.stack]
    return call in calls and any(each.contains(origin) for each in functions[calls.index(call) :])


def _can_follow(later: Node, earlier: Node, origins: tuple[Node, Node]) -> bool:
    if earlier.end > later.end and _leaves_loop(earlier, later):
        return False
    return all(can_follow(later, earlier, origin) for origin in origins)


def _leaves_loop(node: Node, start: Node) -> bool:
    """Whether a jump after `node` keeps the loop from getting back to `start`."""
    for above in node.ancestry():
        if above.contains(start):
            break
        is_jump = above.form is forms.BLOCK or isinstance(above.form, forms.Jump)
        if is_jump and jump_ending(above) in ("return", "raise", "break"):
            has_inner_loop = any(not loop.contains(start) for loop in loops_around(above))
            if not has_inner_loop or jump_ending(above) != "break":
                return True
    return False
