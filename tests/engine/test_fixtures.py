"""Each file in fixtures/<rule>/ gives exactly the findings that its `expect:` comments mark."""

from collections import Counter
from functools import cache

import pytest
from support import ALL_CODES, FIXTURES, ROOT, expected_in, lint, places

from spawnlint.rules import DEFAULT_CODES, RULES

CODES = {rule.name: code for code, rule in RULES.items()}
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no-final-newline": lambda text: text.rstrip("\n").encode(),
}
each_fixture = pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.name}")


@cache
def findings_of(path):
    return lint(path.name, path.read_text("utf-8"), ALL_CODES)


def located(findings):
    return [(finding.location, finding.code, finding.message) for finding in findings]


@each_fixture
def test_findings_are_those_marked(path):
    text = path.read_text("utf-8")
    wanted = (CODES[path.parent.name], "SPW001")
    found = Counter(place for place in places(findings_of(path)) if place[1] in wanted)
    assert (sorted(expected_in(text) - found), sorted(found - expected_in(text))) == ([], []), (
        "(missed, false)"
    )


@each_fixture
def test_neither_shortcuts_nor_the_choice_of_rules_change_a_finding(path):
    """An opt-in rule turns a shortcut off, so running them all does not test it."""
    text, own = path.read_text("utf-8"), CODES[path.parent.name]
    with_all = findings_of(path)
    for codes in (ALL_CODES, DEFAULT_CODES, {own}):
        assert lint(path.name, text, codes) == lint(path.name, text, codes, shortcuts=False), sorted(codes)
    for codes in (DEFAULT_CODES, *({code} for code in {each.code for each in with_all})):
        # These two report on the work of the other rules.
        found = [
            each for each in located(lint(path.name, text, codes)) if each[1] not in ("SPW001", "SPW002")
        ]
        assert found == [each for each in located(with_all) if each[1] in codes - {"SPW001", "SPW002"}]


@each_fixture
@pytest.mark.parametrize("form", SAVED_AS)
def test_how_a_file_is_saved_changes_nothing(path, form):
    text = path.read_text("utf-8")
    assert located(lint(path.name, SAVED_AS[form](text), ALL_CODES)) == located(findings_of(path))


@pytest.mark.parametrize("name", CODES)
def test_every_rule_has_a_marked_fixture(name):
    assert any(expected_in(path.read_text("utf-8")) for path in (ROOT / "fixtures" / name).iterdir())
