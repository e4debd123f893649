"""Turning a rule's problem into a finding that stands without its file."""

from __future__ import annotations

import zlib
from functools import lru_cache
from typing import TYPE_CHECKING

from spawnlint.model import Edit, Finding, Fix
from spawnlint.rules import RULES
from spawnlint.settings import Settings
from spawnlint.source.text import Region, Source

if TYPE_CHECKING:
    from spawnlint.rules.rule import Problem, Rule

_FINGERPRINTED_BYTES = 1000  # once the layout is gone
_LAYOUT = b" \t\r\n,;'\"`\\()"  # what formatters add, remove and swap


def finding_for(
    source: Source, rule: Rule, problem: Problem, settings: Settings, *, with_fix: bool = True
) -> Finding:
    labels = [source.label(problem.mark.span)]
    start, end = problem.region.span
    noted, note = problem.note
    if noted and (noted.source is not source or source.line_of(noted.start) != source.line_of(start)):
        labels.append(noted.source.label(noted.span, note))
    code = source.data[start : min(end, start + 10 * _FINGERPRINTED_BYTES)].translate(None, _LAYOUT)
    fix = _fix_for(source, problem, settings) if with_fix else None
    return Finding(
        source.path,
        source.locate((start, end)),
        rule.code,
        rule.name,
        rule.severity,
        problem.message,
        problem.help,
        tuple(labels),
        f"{zlib.crc32(code[:_FINGERPRINTED_BYTES]):08x}",
        fix if isinstance(fix, Fix) else None,
        fix if isinstance(fix, str) else None,
        checksum_of(source) if isinstance(fix, Fix) else 0,
    )


@lru_cache(maxsize=1)  # the findings of one file come together
def checksum_of(source: Source) -> int:
    return zlib.crc32(source.data)


def _fix_for(source: Source, problem: Problem, settings: Settings) -> Fix | str | None:
    """A fix, or the reason why it is held back."""
    if problem.wrap:
        from spawnlint.fix.wrap import wrap_call

        return wrap_call(source, problem.wrap, settings)
    if (rewrite := problem.fix()) is None or isinstance(rewrite, str):
        return rewrite
    if source.container == "notebook":
        return "notebooks are not rewritten"
    pairs = (each if isinstance(each, tuple) else (each.region.span, each.text) for each in rewrite.changes)
    edits = tuple(Edit(span, source.locate(span), text) for span, text in pairs)
    return Fix(rewrite.safety, rewrite.title, edits, risk=rewrite.risk)


def unanalysed_file(path: str, cause: str, settings: Settings) -> list[Finding]:
    """SPW001 for a file that could not be read at all."""
    rule, nothing = RULES["SPW001"], Source(path, "python", b"")
    if rule.code not in settings.codes:
        return []
    return [
        finding_for(nothing, rule, problem, settings)._replace(labels=())
        for problem in rule.check((Region(nothing, 0, 0), cause))
    ]
