"""Each file in fixtures/<rule>/ gives exactly the findings that its `expect:` comments mark."""

from collections import Counter

import pytest
from support import ALL_CODES, FIXTURES, ROOT, expected_in, lint, places

from spawnlint.rules import RULES

CODES = {rule.name: code for code, rule in RULES.items()}
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no-final-newline": lambda text: text.rstrip("\n").encode(),
}
each_fixture = pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.name}")


def located(findings):
    return [(finding.location, finding.code, finding.message) for finding in findings]


@each_fixture
def test_findings_are_those_marked(path):
    text = path.read_text("utf-8")
    wanted = (CODES[path.parent.name], "SPW001")
    found = Counter(place for place in places(lint(path.name, text, ALL_CODES)) if place[1] in wanted)
    assert (sorted(expected_in(text) - found), sorted(found - expected_in(text))) == ([], []), (
        "(missed, false)"
    )


@each_fixture
def test_shortcuts_change_nothing(path):
    text = path.read_text("utf-8")
    assert lint(path.name, text, ALL_CODES) == lint(path.name, text, ALL_CODES, shortcuts=False)


@each_fixture
@pytest.mark.parametrize("form", SAVED_AS)
def test_how_a_file_is_saved_changes_nothing(path, form):
    text = path.read_text("utf-8")
    assert located(lint(path.name, SAVED_AS[form](text), ALL_CODES)) == located(
        lint(path.name, text, ALL_CODES)
    )


@pytest.mark.parametrize("name", CODES)
def test_every_rule_has_a_marked_fixture(name):
    assert any(expected_in(path.read_text("utf-8")) for path in (ROOT / "fixtures" / name).iterdir())
