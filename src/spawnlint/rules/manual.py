"""The rules' documentation as Markdown, for `--explain`, the editor and `docs/rules.md`."""

from __future__ import annotations

from spawnlint.rules import RULES
from spawnlint.rules.rule import Rule

_LANGUAGES = {"python": "Python", "javascript": "JS/TS"}


def _languages(rule: Rule) -> str:
    return " and ".join(_LANGUAGES[language] for language in rule.languages)


def _traits(rule: Rule) -> str:
    return ", ".join(
        [rule.severity, *([] if rule.is_default else ["opt-in"]), *(["fix"] if rule.has_fix else [])]
    )


def page(rule: Rule) -> str:
    return f"## {rule.code} {rule.name}\n\n{_languages(rule)}: {_traits(rule)}.\n\n{rule.documentation}\n"


def manual() -> str:
    rows = [
        f"| [{rule.code}](#{rule.code.lower()}-{rule.name}) | {rule.name} "
        f"| {_languages(rule)} | {_traits(rule)} | {rule.summary} |"
        for rule in RULES.values()
    ]
    table = "\n".join(["| Code | Name | Languages | Kind | Reports |", "|---|---|---|---|---|", *rows])
    introduction = (
        "<!-- Written by scripts/write_rules_page.py from the rules' docstrings. -->\n\n"
        "`spawnlint --explain CODE` prints a rule's section. An opt-in rule is turned on by its exact\n"
        "code or name, or by `ALL`. [Accuracy](accuracy.md) says how often each rule is right."
    )
    return "\n".join([f"# Rules\n\n{introduction}\n\n{table}\n", *map(page, RULES.values())])
