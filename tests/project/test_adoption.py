"""The baseline and `--changed-since`."""

import json

import pytest
from support import spawnlint, write_files

HEAD = "import subprocess\n"
CALL = 'subprocess.run(["jq"], input=b"x")\n'
# As format 1 is stored by users. Every later release must read it.
FORMAT_1 = '{"version": 1, "findings": [{"path": "src/a.py", "code": "SPW102", "fingerprint": "14f5c595", "count": 1}]}'


def reported(folder, *flags):
    return [
        (each["path"], each["line"])
        for each in json.loads(spawnlint("--output-format", "json", *flags, cwd=folder).stdout)
    ]


def test_baseline_survives_moves_and_reports_new_copies(tmp_path):
    write_files(tmp_path, {"src/a.py": HEAD + CALL})
    assert spawnlint("--write-baseline", "known.json", cwd=tmp_path).returncode == 0
    assert json.loads((tmp_path / "known.json").read_text()) == json.loads(FORMAT_1)
    moved = HEAD + "\n\ndef go():\n    subprocess.run(\n        ['jq'],\n        input=b'x',\n    )\n"
    write_files(tmp_path, {"src/a.py": moved.replace("\n", "\r\n"), "known.json": "\ufeff" + FORMAT_1})
    assert reported(tmp_path / "src", "--baseline", "../known.json") == []
    write_files(tmp_path, {"src/a.py": moved + CALL, "src/b.py": HEAD + CALL})
    assert reported(tmp_path, "--baseline", "known.json") == [("src/a.py", 9), ("src/b.py", 2)]


def test_fix_leaves_baselined_findings_alone(tmp_path):
    write_files(tmp_path, {"src/a.py": HEAD + CALL + CALL.replace("jq", "cat"), "known.json": FORMAT_1})
    assert spawnlint("--fix", "--unsafe-fixes", "--baseline", "known.json", cwd=tmp_path).returncode == 0
    assert reported(tmp_path, "--baseline", "known.json") == []
    assert len(reported(tmp_path)) == 1


SHELL = "execSync(`cat ${process.env.GITHUB_HEAD_REF}`, { input: 'a // b' });\n"


@pytest.mark.parametrize("callee", ["", "cp.", "deps?.", 'require("child_process").'])
def test_a_known_finding_survives_wrapping_and_comments(tmp_path, callee):
    write_files(tmp_path, {"a.cjs": 'const cp = require("child_process");\n' + callee + SHELL})
    spawnlint("--select", "SPW401", "--write-baseline", "known.json", cwd=tmp_path)
    assert "SPW401" in (tmp_path / "known.json").read_text()
    spawnlint("--select", "SPW101", "--fix", "--unsafe-fixes", cwd=tmp_path)
    fixed = (tmp_path / "a.cjs").read_text()
    assert "withInputFile(" in fixed
    write_files(tmp_path, {"a.cjs": fixed.replace("{ input:", "{ // it's\n /* why */ input:")})
    assert reported(tmp_path, "--baseline", "known.json") == []


def test_a_format_1_fingerprint_that_counts_a_comment_still_matches(tmp_path):
    commented = 'subprocess.run(\n    ["jq"],  # why\n    input=b"x",\n)\n'
    write_files(
        tmp_path, {"src/a.py": HEAD + commented, "known.json": FORMAT_1.replace("14f5c595", "10fbcda1")}
    )
    assert reported(tmp_path, "--baseline", "known.json") == []


def test_recording_one_file_keeps_the_entries_of_the_others(tmp_path):
    write_files(tmp_path, dict.fromkeys(["kept.py", "mended.py", "gone.py"], HEAD + CALL))
    spawnlint("--write-baseline", "known.json", cwd=tmp_path)
    write_files(tmp_path, {"mended.py": HEAD})
    (tmp_path / "gone.py").unlink()
    spawnlint("mended.py", "--write-baseline", "known.json", cwd=tmp_path)
    assert [each["path"] for each in json.loads((tmp_path / "known.json").read_text())["findings"]] == [
        "kept.py"
    ]


def test_a_baseline_or_a_folder_named_through_a_link(tmp_path):
    write_files(tmp_path, {"real/src/a.py": HEAD + CALL, "real/known.json": FORMAT_1})
    (tmp_path / "link").symlink_to("real")
    assert reported(tmp_path / "real", "--baseline", str(tmp_path / "link/known.json")) == []
    assert reported(tmp_path / "real", "--baseline", "known.json", str(tmp_path / "link")) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not a valid baseline"),
        ("[]", "expected an object"),
        ('{"version": 2}', "upgrade it"),
        ('{"version": 1, "finding": []}', "did you mean 'findings'"),
        (FORMAT_1.replace(": 1}", ': "1"}'), "`count`"),
    ],
)
def test_broken_baseline(tmp_path, text, cause):
    write_files(tmp_path, {"known.json": text})
    done = spawnlint("--baseline", "known.json", cwd=tmp_path)
    assert (done.returncode, "known.json: " in done.stderr, cause in done.stderr) == (2, True, True)


def test_changed_since_counts_from_where_the_branch_left(git_repo):
    git_repo.commit(dict.fromkeys(["s/old.py", "s/edited.py", "s/gone.py", "s/theirs.py"], HEAD + CALL))
    git_repo.git("branch", "topic")
    git_repo.commit({"s/theirs.py": HEAD + "\n" + CALL})
    git_repo.git("switch", "topic")
    git_repo.commit({"s/committed.py": HEAD + CALL})
    write_files(git_repo.path, {"s/edited.py": HEAD + "\n" + CALL, "s/new é.py": HEAD + CALL})
    (git_repo.path / "s/gone.py").unlink()
    assert reported(git_repo.path / "s", "--changed-since", "main") == [
        ("committed.py", 2),
        ("edited.py", 3),
        ("new é.py", 2),
    ]


def test_a_revision_is_never_an_option(git_repo):
    done = spawnlint("--changed-since=--output=written", cwd=git_repo.path)
    assert (done.returncode, "knows no revision" in done.stderr) == (2, True)
    assert not list(git_repo.path.glob("written*"))


def test_a_shallow_clone_gets_advice(git_repo):
    git_repo.commit({"a.py": ""})
    git_repo.git("clone", "--depth", "1", git_repo.path.as_uri(), "shallow")
    done = spawnlint("--changed-since", "HEAD~1", cwd=git_repo.path / "shallow")
    assert (done.returncode, "--unshallow" in done.stderr) == (2, True)
