"""Turning a rule's problem into a finding that stands without its file."""

from __future__ import annotations

import os
import zlib
from functools import lru_cache
from typing import TYPE_CHECKING

from spawnlint.check.fingerprint import fingerprints
from spawnlint.check.surroundings import SURROUNDINGS, Surroundings
from spawnlint.model import WRAPPER_NAME, Edit, Finding, Fix
from spawnlint.rules import RULES
from spawnlint.settings import Settings
from spawnlint.source.text import Region, Source

if TYPE_CHECKING:
    from spawnlint.rules.rule import Problem, Rule


def finding_for(
    source: Source,
    rule: Rule,
    problem: Problem,
    settings: Settings,
    *,
    with_fix: bool = True,
    surroundings: Surroundings = SURROUNDINGS,
) -> Finding:
    labels = [source.label(problem.mark.span)]
    start, end = problem.region.span
    noted, note = problem.note
    if noted and not noted.contains(problem.mark):
        labels.append(noted.source.label(noted.span, note))
    if problem.spawned_at:
        labels.append(problem.spawned_at.source.label(problem.spawned_at.span, "spawned here"))
    fix = _fix_for(source, problem, settings, surroundings) if with_fix else None
    fingerprint, *older = fingerprints(problem.region)
    return Finding(
        source.path,
        source.locate((start, end)),
        rule.code,
        rule.name,
        rule.severity,
        problem.message,
        problem.help,
        tuple(labels),
        fingerprint,
        fix if isinstance(fix, Fix) else None,
        fix if isinstance(fix, str) else None,
        tuple(older),
    )


@lru_cache(maxsize=1)  # the findings of one file come together
def checksum_of(source: Source) -> int:
    return zlib.crc32(source.data)


def _fix_for(
    checked: Source, problem: Problem, settings: Settings, surroundings: Surroundings
) -> Fix | str | None:
    """A fix, or the reason why it is held back."""
    from spawnlint.dataflow.solver import TooComplex

    try:
        rewrite = problem.fix() if problem.fix else None
    except (TooComplex, RecursionError):
        return "the call's values are too tangled to follow"
    if rewrite is None or isinstance(rewrite, str):
        return rewrite
    changes, source = rewrite.changes, rewrite.changes[0].region.source
    if source is not checked and not any(WRAPPER_NAME in each.text for each in changes):
        return None  # what suits this caller may not suit the others
    if reason := _why_untouchable(
        source, surroundings, may_be_generated=source is not checked or not settings.skips_generated
    ):
        return reason
    risk = rewrite.risk
    if rewrite.scripts and not risk:
        risk = surroundings.stream_need(os.path.dirname(checked.path), rewrite.scripts)
    edits = tuple(
        Edit(each.region.span, source.locate(each.region.span), each.text, each.is_shared) for each in changes
    )
    safety = "unsafe" if risk else rewrite.safety
    return Fix(
        safety, rewrite.title, edits, source.path, checksum_of(source), risk, rewrite.drops, rewrite.scripts
    )


@lru_cache(maxsize=1)
def _why_untouchable(source: Source, surroundings: Surroundings, *, may_be_generated: bool) -> str | None:
    if source.container == "notebook":
        return "notebooks are not rewritten"
    if may_be_generated and surroundings.is_generated(source):
        return "generated files are not rewritten"
    return (
        "the file is reached through a link that leaves the project"
        if surroundings.leaves_project(source.path)
        else None
    )


def helper_findings(source: Source, settings: Settings, *, with_fix: bool = True) -> list[Finding]:
    """The helper is judged by its format alone."""
    if "SPW003" not in settings.codes:
        return []
    rule = RULES["SPW003"]
    return [finding_for(source, rule, problem, settings, with_fix=with_fix) for problem in rule.check(source)]


def unanalysed_file(path: str, cause: str, settings: Settings) -> list[Finding]:
    """SPW001 for a file that could not be read at all."""
    rule, nothing = RULES["SPW001"], Source(path, "python", b"")
    if rule.code not in settings.codes:
        return []
    return [
        finding_for(nothing, rule, problem, settings)._replace(labels=())
        for problem in rule.check((Region(nothing, 0, 0), cause))
    ]
