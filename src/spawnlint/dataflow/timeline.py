"""Which of the events in a place's life can be the latest when it is used."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from spawnlint.syntax.control import can_precede, completes_cover, loops_around
from spawnlint.syntax.targets import call_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

Event = TypeVar("Event")


class Timeline(Generic[Event]):
    def __init__(
        self, flow: Flow, home: Node | None, events: list[tuple[Node, Event]], most: int = 0
    ) -> None:
        """With `most`, only so many events before a use are looked at."""
        self._flow, self._home, self._most = flow, home, most or len(events)
        self._by_owner: dict[Node, list[tuple[Node, Event]]] = defaultdict(list)
        for site, event in sorted(events, key=_end):
            self._by_owner[site.owner].append((site, event))

    def latest(
        self, use: Node, is_final: Callable[[Event], bool], since: Node | None = None
    ) -> tuple[list[Event], bool]:
        """The events that can come before `use` and after `since`, latest first.

        Once every path has passed an event that `is_final`, earlier ones are hidden and the flag is true.
        """
        home = self._home
        events, is_settled = self._within(use.owner, use, is_final, since)
        if is_settled and use.owner is not home:
            return events, True
        # Other functions can run at any time.
        elsewhere = [
            event
            for owner, sited in self._by_owner.items()
            if owner is not home and not (since and owner is use.owner)
            for _, event in reversed(sited)
        ]
        self._flow.spend(len(elsewhere) // 8)
        if home and use.owner is not home and home in self._by_owner:
            at_moments = [self._within(home, moment, is_final, since) for moment in self._moments(use, home)]
            events += (event for earlier, _ in at_moments for event in earlier)
            is_settled = all(settled for _, settled in at_moments)
        return list(
            dict.fromkeys(events + elsewhere if use.owner is not home else elsewhere + events)
        ), is_settled

    def _within(
        self, owner: Node, use: Node, is_final: Callable[[Event], bool], since: Node | None
    ) -> tuple[list[Event], bool]:
        """`latest` for the events of one function. A `use` that is `owner` stands for its end."""
        sited = self._by_owner.get(owner, [])
        floor = since if since and since.owner is owner and since.end <= use.end else None
        count = len(sited) if use is owner else bisect_right(sited, use.start, key=_end)
        events: list[Event] = []
        is_settled, index = False, count
        covered: set[Node] = set()
        while index and not is_settled and len(events) < self._most:
            index -= 1
            site, event = sited[index]
            if floor and site.end <= floor.end:
                break
            if use is owner or can_precede(site, use):
                events.append(event)
                if is_settled := is_final(event) and completes_cover(site, use, covered):
                    floor = site
        self._flow.spend(count - index)
        if use is not owner and count < len(sited):
            loops = [loop for loop in loops_around(use) if not (floor and loop.contains(floor))]
            if loops and loops[-1].type != "switch_statement":
                later = sited[count : bisect_right(sited, loops[-1].end, key=_end)]
                self._flow.spend(len(later))
                events = [event for _, event in later] + events
        return events, is_settled

    def _moments(self, use: Node, home: Node) -> list[Node]:
        """The points in `home` at which the inner function that holds `use` may run."""
        function = use
        while function.owner is not home and function.depth:
            function = function.owner
        reads = self._flow.places.mentions_of_function(function) if function.depth else []
        direct = [read for read in reads if read.owner is home]
        is_only_called_here = direct and all(read.owner is home and call_of(read) for read in reads)
        return direct if is_only_called_here else [*direct, home]


def _end(sited: tuple[Node, object]) -> int:
    return sited[0].end
