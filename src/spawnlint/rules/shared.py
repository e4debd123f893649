"""Wording and tests that several rules use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives, Input

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.source.text import Region

OR_RUN_BOUNDED = ", or use `spawnlint.runtime.run_bounded`"


def input_note(call: SpawnCall) -> tuple[Region | None, str]:
    at, site = call.options["input"].set_at, call.site.region
    is_in_view = (
        at and at.source is site.source and at.source.line_of(at.start) == at.source.line_of(site.start)
    )
    return None if is_in_view else at, "`input` is set here"


def node_drops_input(call: SpawnCall) -> bool:
    # execa sorts `stdio` out for itself.
    return (
        call.api.input is Input.SOCKET
        and call.api.gives is not Gives.OTHER
        and call.options.stream("stdin") == "other"
    )
