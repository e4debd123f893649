"""Planning many files together: what is shared between them, and for how long."""

import os

import pytest

from spawnlint.fix.snapshot import Snapshot

CJS = 'const { execSync } = require("child_process");\nexecSync("sink", { input: "x" });\n'
PYTHON = 'import subprocess\nsubprocess.run(["sink"], input=b"x")\n'
NEEDS_THE_OTHERS_HELPER = {"package.json": '{ "files": ["a.js", "lib"] }', "a.js": CJS, "lib/b.js": CJS}


@pytest.mark.parametrize(("extension", "code"), [("py", PYTHON), ("js", CJS), ("ts", CJS)])
def test_more_files_do_not_list_more_folders(sandbox, monkeypatch, extension, code):
    listed, scandir = [], os.scandir

    def folders_listed_for(count):
        sandbox.write({f"jobs/a{number}.{extension}": code for number in range(count)})
        files = sandbox.files()
        listed.clear()
        with monkeypatch.context() as patch, Snapshot():
            patch.setattr(sandbox, "files", lambda: files)
            patch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
            assert sum(bool(finding.fix) for finding in sandbox.findings()) == count
        return len(listed)

    assert 0 < folders_listed_for(2) == folders_listed_for(20)


def test_nothing_is_remembered_from_one_check_to_the_next(sandbox):
    sandbox.write({"a.py": PYTHON})
    assert sandbox.findings()[0].fix
    sandbox.write({"Dockerfile": "COPY a.py /app/\n"})
    assert sandbox.findings()[0].held_back


def test_the_patch_covers_a_file_that_needs_another_files_helper(sandbox):
    sandbox.write(NEEDS_THE_OTHERS_HELPER)
    sandbox.shell("python -m spawnlint --diff > ../patch; patch -sp1 < ../patch")
    assert sandbox.helpers() == ["lib/with-input-file.cjs"]
    assert sandbox.findings() == []


def test_the_helper_is_written_even_if_the_file_that_brought_it_is_refused(sandbox):
    sandbox.write(NEEDS_THE_OTHERS_HELPER)
    (sandbox.root / "lib/b.js").chmod(0o444)
    assert sandbox.fix().fixed == 1
    assert sandbox.run("node a.js")[1] == ["file"]


def test_diff_says_why_a_fix_is_held_back(sandbox):
    sandbox.write({"setup.py": PYTHON})
    assert "1 held back: a tool loads the file by its path" in sandbox.spawnlint("--diff").stderr


def test_diff_has_no_json_form(sandbox):
    result = sandbox.spawnlint("--diff --output-format json")
    assert result.returncode == 2 and "no json form" in result.stderr
