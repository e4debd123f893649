"""The fix that wraps a call's function in the helper."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.model import Fix, Settings
    from spawnlint.source import Source


def wrap_call(source: Source, call: SpawnCall, settings: Settings) -> Fix | str:
    """The fix, or the reason why it is held back."""
    return "the project has no helper yet"
