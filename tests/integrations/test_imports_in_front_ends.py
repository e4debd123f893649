"""The editor, flake8 and `--list-spawns` follow imports too."""

import json
import sys

from integrations.lsp_client import Editor
from support import spawnlint, write_files

from spawnlint.testing import run_script

WRAPPER = "import subprocess\n\n\ndef run(argv, **options):\n    subprocess.run(argv, **options)\n"
HARMLESS = WRAPPER.replace("(argv, **options)\n", "(argv)\n")
CALLER = 'from proc import run\n\nrun(["jq", "."], input=b"{}")\n'


def codes(diagnostics):
    return [each["code"] for each in diagnostics]


def test_the_editor_checks_a_file_again_when_its_import_changes(tmp_path):
    write_files(tmp_path, {"proc.py": HARMLESS, "main.py": CALLER})
    with Editor(tmp_path) as editor:
        assert editor.diagnose("main.py", CALLER) == []
        assert editor.diagnose("proc.py", WRAPPER) == []  # not saved
        [finding] = editor.pushed("main.py")
        assert finding["code"] == "SPW102"
        editor.close("proc.py")
        assert editor.pushed("main.py") == []
        write_files(tmp_path, {"proc.py": WRAPPER})  # by another program
        assert codes(editor.pushed("main.py")) == ["SPW102"]


def test_flake8_names_the_wrapper(tmp_path):
    write_files(tmp_path, {"proc.py": WRAPPER, "main.py": CALLER})
    result = run_script(sys.executable, "-m", "flake8", "--select", "SPW", "main.py", cwd=tmp_path)
    assert result.stdout.startswith("main.py:3:1: SPW102 ")
    assert "proc.py:5:5" in result.stdout


def test_list_spawns(tmp_path):
    plain = 'import subprocess\nsubprocess.run(["git", "status"])\nprint("run(x)")\n'
    write_files(tmp_path, {"proc.py": WRAPPER, "main.py": CALLER, "plain.py": plain})
    result = spawnlint("--list-spawns", "--output-format", "json", cwd=tmp_path)
    api = {"api": "subprocess.run"}
    assert (result.returncode, json.loads(result.stdout)) == (
        0,
        [
            {"path": "main.py", "line": 3, "column": 1, **api, "program": "jq", "via": "run"},
            {"path": "plain.py", "line": 2, "column": 1, **api, "program": "git", "via": None},
            {"path": "proc.py", "line": 5, "column": 5, **api, "program": None, "via": None},
        ],
    )
    assert (
        spawnlint("--list-spawns", "main.py", cwd=tmp_path).stdout
        == "main.py:3:1: subprocess.run runs jq (via run)\n"
    )


def test_list_spawns_names_what_it_could_not_read(tmp_path):
    write_files(tmp_path, {"wide.py": WRAPPER.encode("utf-16")})
    result = spawnlint("--list-spawns", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "")
    assert "wide.py: not listed: the file is in UTF-16" in result.stderr
    assert spawnlint("--list-spawns", "--fix", cwd=tmp_path).returncode == 2
