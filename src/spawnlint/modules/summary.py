"""What importers need to know about a module before they parse it."""

from __future__ import annotations

from typing import NamedTuple

from spawnlint.model import Span

WHOLE_MODULE = "default"  # among `Summary.words`: importers choose the name themselves


class Summary(NamedTuple):
    """Plain data, so that it can be cached. It proposes where to look; evaluating the calls decides."""

    # An importer that reaches a spawn through this module names one of these exports or methods.
    words: frozenset[str] = frozenset()
    # For each wrapper, by the offset of the function: its calls that forward to a spawn.
    forwards: tuple[tuple[int, tuple[Span, ...]], ...] = ()


NOTHING = Summary()
