"""How each format shows the places that a finding points at."""

import json

import pytest

from spawnlint.model import Finding
from spawnlint.report import FORMATS, Report, render
from spawnlint.report.line_hash import line_hash
from spawnlint.source.text import Source


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    caller = Source(str(tmp_path / "a.js"), "javascript", b"run(text);\n")
    wrapper = Source(str(tmp_path / "lib/run.js"), "javascript", b"\n  execSync(text);\n")
    labels = caller.label((0, 3)), caller.label((4, 8), "the value"), wrapper.label((3, 11), "the spawn")
    return Report(
        [Finding(caller.path, labels[0].location, "SPW401", "name", "error", "bad", "do this", labels, "0")]
    )


def test_text_shows_a_line_once_and_names_another_file(report):
    assert render("text", report).splitlines()[:8] == [
        "a.js:1:1: SPW401 bad",
        "1 │ run(text);",
        "  │ ^^^",
        "  │     ---- the value",
        "  ┌ lib/run.js:2:3",
        "2 │   execSync(text);",
        "  │   -------- the spawn",
        "  = help: do this",
    ]


@pytest.mark.parametrize("output_format", FORMATS)
def test_every_format_names_the_other_file(report, output_format):
    output = render(output_format, report)
    assert ("lib/run.js" in output, "the spawn" in output) == (True, True)


def test_json_has_each_related_place(report):
    [item] = json.loads(render("json", report))
    assert [(each["path"], each["line"], each["column"]) for each in item["related"]] == [
        ("a.js", 1, 5),
        ("lib/run.js", 2, 3),
    ]


def test_the_line_hash_ignores_layout_and_counts_repeats(tmp_path):
    (tmp_path / "a").write_bytes(b"run(a, b)\n" * 30)
    (tmp_path / "b").write_bytes(b"\r\n" + b"\trun(a,b)\r\n" * 30)
    first, second = (line_hash(str(tmp_path / "a"), line) for line in (1, 2))
    assert (first[-2:], second) == (":1", first[:-1] + "2")
    assert line_hash(str(tmp_path / "b"), 2) == first
    assert line_hash(str(tmp_path / "a"), 31) == "c129715d7a2bc9a3:1"  # GitHub's value for the end of a file
