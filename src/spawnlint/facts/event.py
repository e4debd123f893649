"""One thing that a file does with a child, and when."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_uses import Use
from spawnlint.syntax.control import can_follow, completes_cover

if TYPE_CHECKING:
    from spawnlint.syntax.forms import Node


class Event:
    def __init__(self, use: Use, site: Node | None = None) -> None:
        self.use, self.site = use, site or use.site
        self.name = use.member
        self.region = self.site.region
        self.head = self.site.region_to(use.node)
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
