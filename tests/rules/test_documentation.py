"""The examples in each rule's documentation are linted."""

import re

import pytest
from support import ROOT, lint

from spawnlint.rules import DEFAULT_CODES, RULES
from spawnlint.rules.manual import manual

NAMES = {"python": "a.py", "js": "a.mjs"}


def examples(text):
    found = re.findall(r"(?s)```(\w+)\n(.*?)```", text)
    assert found
    return [(NAMES[language], code) for language, code in found]


@pytest.mark.parametrize("code", RULES)
def test_examples(code):
    wrong, right = RULES[code].documentation.split("\nWrong:\n")[1].split("\nRight:\n")
    for name, text in examples(wrong):
        assert [finding.code for finding in lint(name, text, DEFAULT_CODES | {code})] == [code]
    for name, text in examples(right):
        assert lint(name, text, DEFAULT_CODES | {code}) == []


def test_the_manual_is_current():
    assert (ROOT / "docs/rules.md").read_text("utf-8") == manual(), "run scripts/write_rules_page.py"
