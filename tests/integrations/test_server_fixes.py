"""The editor's fixes, through a real server."""

import os

import pytest
from integrations.lsp_client import Editor, edited
from integrations.support import NODE_CALL, NODE_PROGRAM, PYTHON_PROGRAM, write

from spawnlint.testing import run_script

FIX_ALL = "source.fixAll.spawnlint"
WRAPPER = (
    'import { spawnSync } from "child_process";\nexport const run = (options) => spawnSync("cat", options);\n'
)
CALLER = 'import { run } from "./proc.mjs";\nprocess.stdout.write(run({ input: "hello" }).stdout);\n'


@pytest.fixture(scope="module")
def shared_editor(tmp_path_factory):
    with Editor(tmp_path_factory.getbasetemp()) as editor:
        yield editor


@pytest.fixture
def editor(shared_editor, tmp_path):
    shared_editor.root = tmp_path
    yield shared_editor
    for name in list(shared_editor.versions):
        shared_editor.close(name)


def after(action, editor, name, text):
    [(uri, edits)] = action["edit"]["changes"].items()
    assert uri == editor.uri(name)
    return edited(text, edits)


def test_fixing_all_adds_one_private_copy_and_no_file(editor, tmp_path):
    write(tmp_path, {"spawnlint.toml": 'javascript-helper = "not-there-yet.mjs"'})
    text = f"// 🙂\r\n{NODE_PROGRAM}{NODE_CALL};"
    editor.type("a.mjs", text)
    [action] = editor.actions("a.mjs", 0, [FIX_ALL])
    fixed = after(action, editor, "a.mjs", text)
    assert (fixed.count("function withInputFile"), os.listdir(tmp_path)) == (1, ["spawnlint.toml"])
    assert editor.diagnose("a.mjs", fixed) == []
    write(tmp_path, {"a.mjs": fixed})
    assert run_script("node", "a.mjs", cwd=tmp_path).stdout == "hello\n"


def test_a_configured_helper_that_exists_is_imported(editor, tmp_path):
    write(
        tmp_path,
        {"spawnlint.toml": 'javascript-helper = "feed.mjs"', "feed.mjs": "// spawnlint helper, format 2\n"},
    )
    editor.type("a.mjs", NODE_PROGRAM)
    action = editor.actions("a.mjs", 2, ["quickfix"])[0]
    assert 'import { withInputFile } from "./feed.mjs";' in after(action, editor, "a.mjs", NODE_PROGRAM)


def test_an_unsafe_fix_is_offered_alone_and_says_why(editor):
    editor.type("a.py", PYTHON_PROGRAM)
    assert editor.actions("a.py", 3, [FIX_ALL]) == []
    action = editor.actions("a.py", 3, ["quickfix"])[0]
    assert "(unsafe: " in action["title"] and not action["isPreferred"]
    assert editor.diagnose("a.py", after(action, editor, "a.py", PYTHON_PROGRAM)) == []


@pytest.mark.parametrize("unsaved", ["", "// not saved yet\n"])
def test_the_fix_of_a_caller_edits_the_wrappers_document(editor, tmp_path, unsaved):
    write(tmp_path, {"proc.mjs": WRAPPER, "a.mjs": CALLER})
    if unsaved:
        editor.type("proc.mjs", unsaved + WRAPPER)
    editor.type("a.mjs", CALLER)
    assert editor.actions("a.mjs", 1, [FIX_ALL]) == []
    action = editor.actions("a.mjs", 1, ["quickfix"])[0]
    assert "in proc.mjs" in action["title"]
    write(tmp_path, {"proc.mjs": (fixed := after(action, editor, "proc.mjs", unsaved + WRAPPER))})
    assert 'withInputFile(spawnSync)("cat"' in fixed
    assert run_script("node", "a.mjs", cwd=tmp_path).stdout == "hello"
