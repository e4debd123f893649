"""`check`: the one entry that every front end calls."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.helper import is_helper
from spawnlint.check.analyses import Analyses, modules_used_by
from spawnlint.check.attribution import attributed
from spawnlint.check.findings import finding_for, helper_findings
from spawnlint.check.silencing import Silencer
from spawnlint.check.surroundings import SURROUNDINGS, Surroundings
from spawnlint.check.workspace import Workspace
from spawnlint.dataflow.solver import TooComplex
from spawnlint.rules import RULES
from spawnlint.source.text import Region

if TYPE_CHECKING:
    from spawnlint.facts.file import FileFacts
    from spawnlint.model import Finding, Span
    from spawnlint.rules.rule import Problem, Rule
    from spawnlint.settings import Settings
    from spawnlint.source.text import Source
    from spawnlint.syntax.tree import Tree

Judged = tuple["Rule", "Problem"]
_TOO_DEEP = "values are nested too deeply to follow"


def check(
    source: Source,
    settings: Settings,
    *,
    workspace: Workspace | None = None,
    honours_noqa: bool = True,
    with_fixes: bool = True,
) -> list[Finding]:
    """The findings in one file, in order. They depend on the file and on what it imports alone.

    flake8 reads `noqa` comments itself, and neither it nor an editor's diagnostics show fixes.
    """
    workspace = workspace or Workspace()
    if not workspace.may_hold_finding(source.path, source.language, source.code, settings):
        return []
    return analyse(source, settings, workspace, honours_noqa=honours_noqa, with_fixes=with_fixes)


def analyse(
    source: Source,
    settings: Settings,
    workspace: Workspace,
    *,
    honours_noqa: bool = True,
    with_fixes: bool = True,
    surroundings: Surroundings = SURROUNDINGS,
) -> list[Finding]:
    """`check`, for a file that has passed the prefilter. Only the fixes ask anything of `surroundings`."""
    if is_helper(source.data):
        return helper_findings(source, settings, with_fix=with_fixes)
    analyses = workspace.imports_with(settings).analyses

    def work() -> list[Finding]:
        facts = analyses.facts_of_checked(source, settings)
        problems, own = _problems(analyses, facts, settings, honours_noqa), facts.flow.tree.source
        findings = [
            finding_for(own, *each, settings, with_fix=with_fixes, surroundings=surroundings)
            for each in problems
        ]
        workspace.used = modules_used_by(facts)
        analyses.release(facts)
        return findings

    return analyses.run(work)


def _problems(analyses: Analyses, facts: FileFacts, settings: Settings, honours_noqa: bool) -> list[Judged]:
    tree = facts.flow.tree
    rules = [
        rule
        for rule in map(RULES.__getitem__, sorted(settings.codes))
        if tree.language.name in rule.languages and not (settings.is_test and rule.is_quiet_in_tests)
    ]
    gaps: dict[Span, str] = {}
    problems = _judge_code(analyses, facts, rules, gaps)
    gaps |= dict.fromkeys(_first_on_each_line(tree, tree.damage), "this code does not parse")
    problems += _judge(rules, "gaps", [(Region(tree.source, *span), cause) for span, cause in gaps.items()])
    if not problems and "SPW002" not in settings.codes:
        return []
    silencer = Silencer(tree, settings.codes, honours_noqa)

    def unsilenced(these: Iterable[Judged]) -> list[Judged]:
        return [(rule, each) for rule, each in these if not silencer.silences(each.region.start, rule.code)]

    kept = unsilenced(problems)
    ignores = [(Region(tree.source, *ignore.span), ignore.unused) for ignore in silencer.ignores]
    kept += unsilenced(list(_judge(rules, "ignores", ignores)))
    # A spawn with many callers, or an exit that two children feed, is still one finding.
    unique = {(problem.region.span, rule.code): (rule, problem) for rule, problem in reversed(kept)}
    return [unique[key] for key in sorted(unique)]


def _judge_code(
    analyses: Analyses, facts: FileFacts, rules: list[Rule], gaps: dict[Span, str]
) -> list[Judged]:
    problems: list[Judged] = []
    span = (0, 0)
    try:
        problems += _judge(rules, "kill_guards", facts.kill_guards)
        for call in facts.calls:
            span = call.site_head.span
            try:
                for rule, problem in _judge(rules, "calls", [call]):
                    problems += [(rule, each)] if (each := attributed(analyses, call, rule, problem)) else []
            except RecursionError:
                gaps[span] = _TOO_DEEP
    except RecursionError:
        gaps[span] = _TOO_DEEP
    except TooComplex:
        gaps[span] = "the values from here on are too tangled to follow"
    return problems


def _judge(rules: list[Rule], subjects: str, these: Iterable[object]) -> Iterator[Judged]:
    for subject in these:
        for rule in rules:
            if rule.subjects == subjects:
                for problem in rule.check(subject):
                    yield rule, problem


def _first_on_each_line(tree: Tree, spans: set[Span]) -> Iterable[Span]:
    return {tree.source.line_of(span[0]): span for span in sorted(spans, reverse=True)}.values()
