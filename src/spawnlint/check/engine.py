"""`check`: the one entry that every front end calls."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.helper import is_helper
from spawnlint.check.findings import finding_for
from spawnlint.check.prefilter import may_hold_finding
from spawnlint.check.silencing import Silencer
from spawnlint.dataflow.solver import Flow, TooComplex
from spawnlint.facts.file import FileFacts
from spawnlint.rules import RULES
from spawnlint.source.text import Region
from spawnlint.syntax.languages import language_named
from spawnlint.syntax.tree import BadCut, Tree

if TYPE_CHECKING:
    from spawnlint.model import Finding, Span
    from spawnlint.rules.rule import Problem, Rule
    from spawnlint.settings import Settings
    from spawnlint.source.text import Source

_DEEPEST_STACK = 4000


def check(
    source: Source, settings: Settings, *, honours_noqa: bool = True, with_fixes: bool = True
) -> list[Finding]:
    """The findings in one file, in order.

    flake8 reads `noqa` comments itself, and neither it nor an editor's diagnostics show fixes.
    """
    if is_helper(source.data) or not may_hold_finding(source.language, source.code, settings):
        return []
    language = language_named(source.language)
    # A long function that keeps reassigning its variables is followed some thousands of frames deep.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_STACK))
    try:
        problems = _problems(Tree(source, language, whole=not settings.shortcuts), settings, honours_noqa)
    except BadCut:
        problems = _problems(Tree(source, language, whole=True), settings, honours_noqa)
    return [finding_for(source, rule, problem, settings, with_fix=with_fixes) for rule, problem in problems]


def _problems(tree: Tree, settings: Settings, honours_noqa: bool) -> list[tuple[Rule, Problem]]:
    rules = [
        rule
        for rule in map(RULES.__getitem__, sorted(settings.codes))
        if tree.language.name in rule.languages and not (settings.is_test and rule.is_quiet_in_tests)
    ]
    facts, doubts = FileFacts(Flow(tree, settings)), dict[tuple[int, int], str]()
    problems = _judge_code(facts, rules, doubts)
    doubts |= dict.fromkeys(_first_on_each_line(tree, tree.damage), "this code does not parse")
    problems += _judge(rules, "gaps", [(Region(tree.source, *span), cause) for span, cause in doubts.items()])
    if not problems and "SPW002" not in settings.codes:
        return []
    silencer = Silencer(tree, settings.codes, honours_noqa)
    kept = [
        (rule, problem)
        for rule, problem in problems
        if not silencer.silences(problem.region.start, rule.code)
    ]
    unused = list(
        _judge(
            rules,
            "ignores",
            [(Region(tree.source, *ignore.span), ignore.unused) for ignore in silencer.ignores],
        )
    )
    kept += [
        (rule, problem) for rule, problem in unused if not silencer.silences(problem.region.start, rule.code)
    ]
    # A call that can run two APIs, or an exit that two children feed, is still one finding.
    unique = {(problem.region.span, rule.code): (rule, problem) for rule, problem in reversed(kept)}
    return [unique[key] for key in sorted(unique)]


def _judge_code(facts: FileFacts, rules: list[Rule], doubts: dict[Span, str]) -> list[tuple[Rule, Problem]]:
    problems: list[tuple[Rule, Problem]] = []
    span = (0, 0)
    try:
        problems += _judge(rules, "kill_guards", facts.kill_guards)
        for call in facts.calls:
            span = call.head.span
            try:
                problems += _judge(rules, "calls", [call])
            except RecursionError:
                doubts[span] = "values are nested too deeply to follow"
    except RecursionError:
        doubts[span] = "values are nested too deeply to follow"
    except TooComplex:
        doubts[span] = "the values from here on are too tangled to follow"
    return problems


def _judge(rules: list[Rule], subjects: str, these: Iterable[object]) -> Iterator[tuple[Rule, Problem]]:
    for subject in these:
        for rule in rules:
            if rule.subjects == subjects:
                for problem in rule.check(subject):
                    yield rule, problem


def _first_on_each_line(tree: Tree, spans: set[Span]) -> Iterable[Span]:
    return {tree.source.line_of(span[0]): span for span in sorted(spans, reverse=True)}.values()
