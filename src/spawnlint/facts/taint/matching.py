"""Matching a value against a pattern, or against the cases of a `switch`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.quoting import ALL_HAZARDS, NO_HAZARDS, SPECIAL, Hazards, hazards_of
from spawnlint.dataflow.regexes import Regex, regex_of
from spawnlint.dataflow.values import (
    Frame,
    Pending,
)
from spawnlint.facts.copies import path_of
from spawnlint.syntax import forms
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow


def match_in(flow: Flow, call: Node, frame: Frame | None) -> tuple[Regex, Node, str] | None:
    """The pattern, the text and the function's name, if a call matches text against a pattern."""
    if not isinstance(form := call.form, forms.Call):
        return None
    module, _, name = path_of(flow, form.callee, frame).rpartition(".")
    if module == "re":
        pairs = [form.arguments[:2]] if len(form.arguments) > 1 else []
    elif isinstance(callee := form.callee.form, forms.Member) and form.arguments:
        name, pairs = (
            last_name(form.callee),
            [[callee.target, form.arguments[0]], [form.arguments[0], callee.target]],
        )
    else:
        return None
    if name in ("test", "exec", "match", "matchAll", "fullmatch", "search", "findall", "finditer"):
        for pattern, text in pairs:
            if regex := regex_of(flow, Pending(pattern, frame), strings_too=module == "re"):
                return regex, text, name
    return None


def by_match(regex: Regex, function: str, outcome: bool, language: str) -> Hazards:
    is_at_start = function == "match" and language == "python"
    if not outcome:
        is_search = not is_at_start and function != "fullmatch"
        return hazards_of(regex.always_finds(SPECIAL)) if is_search else NO_HAZARDS
    is_whole = function == "fullmatch" or regex.spans_text(from_start=is_at_start)
    return ALL_HAZARDS - hazards_of(regex.can_match(SPECIAL)) if is_whole else NO_HAZARDS


def cases_around(use: Node) -> Iterator[tuple[Node, object]]:
    """The subject of each `switch` or `match` in whose constant case a node stands, with the constant."""
    for node in use.ancestry():
        if (
            node.type == "switch_case"
            and (label := node.field("value"))
            and isinstance(label.form, forms.Literal)
        ):
            if subject := node.parent.parent.field("value"):
                yield subject, label.form.value
        elif node.type == "case_clause" and (subject := node.parent.parent.field("subject")):
            pattern = node.children()[0]
            labels = (
                pattern.children()[0].children()
                if pattern.raw.children[0].type == "union_pattern"
                else pattern.children()
            )
            if labels and all(isinstance(each.form, forms.Literal) for each in labels):
                yield subject, getattr(labels[0].form, "value", None)
