"""Which file reports a problem that arises through an imported function."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from spawnlint.check.analyses import Analyses, depend_on, modules_used_by
from spawnlint.dataflow.solver import TooComplex

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.rules.rule import Problem, Rule
    from spawnlint.syntax.forms import Node


def attributed(analyses: Analyses, call: SpawnCall, rule: Rule, problem: Problem) -> Problem | None:
    """The problem as the checked file reports it, or None where an imported file has it already."""
    source = call.flow.tree.source
    if problem.region.source is source:
        return problem
    for tree, nodes in groupby((call.node, *call.callers), key=lambda node: node.tree):
        if tree is not call.flow.tree and _is_reported_at(analyses, next(nodes), call, rule):
            return None
    problem.spawned_at = call.head
    problem.region, problem.mark = call.site.region, call.site_head
    return problem


def _is_reported_at(analyses: Analyses, site: Node, call: SpawnCall, rule: Rule) -> bool:
    """Whether the file of `site`, checked alone, breaks the rule on the way to the same spawn."""
    source = site.tree.source
    facts = analyses.facts_of_module(source.path)
    try:
        is_reported = any(
            any(rule.check(own))
            for own in (facts.calls if facts else ())
            if own.site.span == site.span and own.node.span == call.node.span
        )
    except TooComplex:
        is_reported = False
    if facts:
        depend_on(
            call.flow, {source.path, *analyses.imports.scan(source.path).imports, *modules_used_by(facts)}
        )
    return is_reported
