"""What importers need to know about a module before they parse it."""

from __future__ import annotations

from typing import NamedTuple

from spawnlint.model import Span

WHOLE_MODULE = "default"  # as the name of an export: importers choose a name themselves


class Export(NamedTuple):
    """A way to reach a spawn: by calling `name` or, for a class or an object, its `member`."""

    name: str
    member: str = ""


class Summary(NamedTuple):
    """Plain data, so that it can be cached. It proposes where to look; evaluating the calls decides."""

    exports: frozenset[Export] = frozenset()
    # For each wrapper, by the offset of the function: its calls that forward to a spawn.
    forwards: tuple[tuple[int, tuple[Span, ...]], ...] = ()


NOTHING = Summary()
