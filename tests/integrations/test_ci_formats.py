import json
import os
import re
import sys
from urllib.parse import unquote

import jsonschema
import pytest
from integrations.lsp_client import edited
from integrations.support import NODE_PROGRAM, PYTHON_PROGRAM, ROOT, findings, report, write

from spawnlint.report import FORMATS
from spawnlint.testing import run_script

SARIF_SCHEMA = ROOT / "tests/node/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": PYTHON_PROGRAM}]})
FAR_INPUT = 'import subprocess\noptions = {"input": b"x"}\nsubprocess.run(\n  ["cat"], **options)\n'
ODD_NAMES = ["100%0A.py", "a,line=9.py", "::error::b.py", "c\n::error::d.py", "e\x1b[2J.py", "f #?é😀.py"]
# SPW002's message quotes the comment, and `text` shows the lines of both findings.
ODD_SOURCE = (
    "import subprocess\n"
    "subprocess.run(['%0A,::\x1b[2J'], input=b'''\n::error::x''')\n"
    "# spawnlint: ignore[%0A::\x1b(0{0}\\]\n"
)

posix_names = pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids these file names")


def valid_sarif(*arguments, cwd):
    log = json.loads(report("sarif", *arguments, cwd=cwd))
    schema = json.loads(SARIF_SCHEMA.read_bytes())
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
    [run] = log["runs"]
    return run


def annotations(output):
    """Read as the Actions runner does."""
    commands = [re.fullmatch(r"::(error|warning) (.*?)::(.*)", line) for line in output.split("\n")[:-1]]
    return [
        {"level": level, "message": unquote(message)}
        | {key: unquote(value) for key, value in (pair.split("=", 1) for pair in listed.split(","))}
        for level, listed, message in (command.groups() for command in commands)
    ]


def test_sarif_is_valid_and_gives_the_places_and_the_rules(tmp_path):
    assert valid_sarif(cwd=tmp_path)["results"] == []
    write(tmp_path, {"a.mjs": NODE_PROGRAM.replace("result =", "result = /*😀*/"), "b.py": FAR_INPUT})
    run = valid_sarif(cwd=tmp_path)
    assert run["columnKind"] == "unicodeCodePoints"
    for result, finding in zip(run["results"], findings(cwd=tmp_path), strict=True):
        place = result["locations"][0]["physicalLocation"]
        assert place["artifactLocation"]["uri"] == finding["path"]
        assert list(place["region"].values()) == [
            finding[key] for key in ("line", "column", "end_line", "end_column")
        ]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert (rule["id"], result["ruleId"], result["level"]) == (
            *[finding["code"]] * 2,
            finding["severity"],
        )
        assert re.fullmatch("[0-9a-f]+:1", result["partialFingerprints"]["primaryLocationLineHash"])
        assert "Wrong:" in rule["help"]["markdown"]
    assert run["results"][1]["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 2
    assert max(len(rule["fullDescription"]["text"]) for rule in run["tool"]["driver"]["rules"]) <= 1000


def test_a_sarif_fix_gives_a_program_that_runs(tmp_path):
    def position(region, side):
        return {"line": region.get(f"{side}Line", 1) - 1, "character": region.get(f"{side}Column", 1) - 1}

    write(tmp_path, {"a.mjs": NODE_PROGRAM})
    [result] = valid_sarif(cwd=tmp_path)["results"]
    for change in result["fixes"][0]["artifactChanges"]:
        name = change["artifactLocation"]["uri"]
        edits = [
            {
                "range": {side: position(each["deletedRegion"], side) for side in ("start", "end")},
                "newText": each["insertedContent"]["text"],
            }
            for each in change["replacements"]
        ]
        write(tmp_path, {name: edited(NODE_PROGRAM if name == "a.mjs" else "", edits)})
    assert findings(cwd=tmp_path) == []
    assert run_script(tmp_path / "a.mjs").stdout.strip() == "hello"


def test_github_annotations(tmp_path):
    write(tmp_path, {"a.mjs": NODE_PROGRAM, "b.py": FAR_INPUT})
    one_line, other = annotations(report("github", cwd=tmp_path))
    assert [one_line[key] for key in ("level", "file", "line", "endLine", "col")] == [
        "error",
        "a.mjs",
        "3",
        "3",
        "16",
    ]
    assert one_line["message"].startswith("a.mjs:3:16: SPW101 ")
    assert (other["level"], other["line"]) == ("warning", "3")
    assert ("col" in other) == (other["line"] == other["endLine"])


def test_gitlab_fingerprints_differ_between_copies_and_survive_a_move(tmp_path):
    write(tmp_path, {"a.py": PYTHON_PROGRAM * 2, "b.py": PYTHON_PROGRAM})
    issues = json.loads(report("gitlab", cwd=tmp_path))
    assert issues[0]["location"] == {"path": "a.py", "lines": {"begin": 4}}
    assert (issues[0]["check_name"], issues[0]["severity"]) == ("SPW102", "minor")
    assert issues[0]["description"].startswith("SPW102: ")
    fingerprints = [issue["fingerprint"] for issue in issues]
    assert len(set(fingerprints)) == 3
    write(tmp_path, {"a.py": "\n\n" + PYTHON_PROGRAM * 2})
    assert [issue["fingerprint"] for issue in json.loads(report("gitlab", cwd=tmp_path))] == fingerprints


def test_ci_paths_start_at_the_checkout(tmp_path):
    write(tmp_path, {"app/a.py": PYTHON_PROGRAM})
    [annotation] = annotations(report("github", cwd=tmp_path / "app", env={"GITHUB_WORKSPACE": tmp_path}))
    [issue] = json.loads(report("gitlab", cwd=tmp_path / "app", env={"CI_PROJECT_DIR": tmp_path}))
    assert annotation["file"] == issue["location"]["path"] == "app/a.py"


def test_a_notebook_finding_names_its_cell_and_no_line_of_the_json(tmp_path):
    write(tmp_path, {"a.ipynb": NOTEBOOK})
    [result] = valid_sarif(cwd=tmp_path)["results"]
    [annotation] = annotations(report("github", cwd=tmp_path))
    [issue] = json.loads(report("gitlab", cwd=tmp_path))
    for message in result["message"]["text"], annotation["message"], issue["description"]:
        assert "cell 1, line 4: " in message
    assert "line" not in annotation


@posix_names
@pytest.mark.parametrize("output_format", FORMATS)
def test_odd_names_and_source_cannot_act_on_a_terminal_or_a_log(tmp_path, output_format):
    write(tmp_path, dict.fromkeys(ODD_NAMES, ODD_SOURCE))
    output = report(output_format, "--extend-select=SPW002", cwd=tmp_path)
    assert min(output.count("SPW102"), output.count("SPW002")) >= len(ODD_NAMES)
    assert not re.search("[\x00-\x09\x0b-\x1f]", output)
    commands = re.findall(r"(?m)^\s*::\w*", output)
    assert commands == (["::warning"] * 2 * len(ODD_NAMES) if output_format == "github" else [])


@posix_names
def test_odd_names_come_back_whole(tmp_path):
    write(tmp_path, dict.fromkeys(ODD_NAMES, ODD_SOURCE))
    places = [result["locations"][0]["physicalLocation"] for result in valid_sarif(cwd=tmp_path)["results"]]
    uris = [place["artifactLocation"]["uri"] for place in places]
    assert all(re.fullmatch(r"[\w.%/-]+", uri, re.ASCII) for uri in uris)
    assert set(map(unquote, uris)) == set(ODD_NAMES)
    assert {finding["path"] for finding in findings(cwd=tmp_path)} == set(ODD_NAMES)
    assert {issue["location"]["path"] for issue in json.loads(report("gitlab", cwd=tmp_path))} == set(
        ODD_NAMES
    )
    # Workflow commands have no code for an escape character, so it is spelled out.
    files = {annotation["file"] for annotation in annotations(report("github", cwd=tmp_path))}
    assert files == {name.replace("\x1b", "\\x1b") for name in ODD_NAMES}


def test_source_text_in_a_message_is_no_placeholder_or_escape(tmp_path):
    write(tmp_path, {"a.py": ODD_SOURCE})
    [result] = valid_sarif("--select=SPW002", cwd=tmp_path)["results"]
    assert r"`%0A::\\x1b(0{{0}}\\`" in result["message"]["text"]
    [annotation] = annotations(report("github", "--select=SPW002", cwd=tmp_path))
    assert r"`%0A::\x1b(0{0}\`" in annotation["message"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse a name that is not text")
def test_a_name_that_is_not_utf8(tmp_path):
    write(tmp_path, {os.fsdecode(b"\xff.py"): PYTHON_PROGRAM})
    [result] = valid_sarif(cwd=tmp_path)["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "%FF.py"
    assert json.loads(report("gitlab", cwd=tmp_path))[0]["location"]["path"] == "\ufffd.py"
    assert annotations(report("github", cwd=tmp_path))[0]["file"] == "\\xff.py"
