"""Completing each fix by itself, for a report whose reader applies them one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from spawnlint.fix.apply import read_source
from spawnlint.fix.draft import Draft, Refused, wraps
from spawnlint.fix.helper_files import refreshed_text
from spawnlint.fix.sharing import helper_for
from spawnlint.fix.supply import Supply
from spawnlint.model import HELPER_TEXT, WRAPPER_NAME, Edit, Finding, Fix
from spawnlint.source.decode import Undecodable

if TYPE_CHECKING:
    from spawnlint.settings import Settings
    from spawnlint.source.text import Source


def whole_fixes(
    findings: Sequence[Finding], settings_for: Callable[[str], Settings], stdin: bytes | None
) -> Iterator[Finding]:
    first_calls: dict[str, int] = {}
    for wrap in (each.fix for each in findings if each.fix and wraps(each.fix)):
        start = wrap.edits[0].span[0]
        first_calls[wrap.path] = min(start, first_calls.get(wrap.path, start))

    @lru_cache(maxsize=4)  # the findings of one file come together
    def planned(path: str, text: bytes | None) -> tuple[Source, Supply | None]:
        draft = Draft(read_source(path, text))
        if path not in first_calls:
            return draft.source, None
        return draft.source, Supply(draft.tree, helper_for(draft.tree, settings_for(path)), first_calls[path])

    for finding in findings:
        if (fix := finding.fix) and (wraps(fix) or fix.edits[0].text == HELPER_TEXT):
            try:
                source, supply = planned(fix.path, stdin if fix.path == finding.path else None)
                finding = finding._replace(fix=_whole(fix, source, supply))
            except (Refused, Undecodable, UnicodeError) as error:
                finding = finding._replace(fix=None, held_back=str(error))
        yield finding


def _whole(fix: Fix, source: Source, supply: Supply | None) -> Fix:
    if not supply:
        return fix._replace(edits=(fix.edits[0]._replace(text=refreshed_text(source)),))
    edits = [Edit(each.region.span, source.locate(each.region.span), each.text) for each in supply.changes]
    edits += (edit._replace(text=edit.text.replace(WRAPPER_NAME, supply.name)) for edit in fix.edits)
    return fix._replace(edits=tuple(sorted(edits, key=lambda edit: edit.span)))
