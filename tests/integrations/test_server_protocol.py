"""The server's life cycle, its memory, and editors that can do less."""

import psutil
import pytest
from integrations.lsp_client import Editor, edited
from integrations.support import NODE_CALL, NODE_IMPORT, PYTHON_PROGRAM, run_module, write

# One statement, so that each check parses all of it.
LONG_PROGRAM = (
    f"{NODE_IMPORT}function main() {{\n"
    + "  total = add(total, [1, 2, 3]);\n" * 10_000
    + f"  {NODE_CALL};\n}}\n"
)


def test_memory_stays_level_while_typing(tmp_path):
    with Editor(tmp_path) as editor:
        sizes = []
        for keystroke in range(8):
            assert len(editor.diagnose("a.mjs", f"{LONG_PROGRAM}// {keystroke}")) == 1
            sizes.append(psutil.Process(editor.process.pid).memory_info().rss)
    assert max(sizes) < 1.5 * sizes[0]


def test_a_cancelled_request_and_one_after_shutdown_are_refused(tmp_path):
    with Editor(tmp_path, {"textDocument": {"diagnostic": {}}}) as editor:
        editor.type("a.mjs", LONG_PROGRAM)
        document = {"textDocument": {"uri": editor.uri("a.mjs")}}
        *kept, cancelled = (editor.ask("textDocument/diagnostic", document) for _ in range(4))
        editor.notify("$/cancelRequest", {"id": cancelled})
        assert [len(editor.response(each)["result"]["items"]) for each in kept] == [1, 1, 1]
        assert editor.response(cancelled)["error"]["code"] == -32800
        editor.request("shutdown")
        assert editor.response(editor.ask("textDocument/diagnostic", document))["error"]["code"] == -32600


def test_an_editor_without_action_literals_gets_commands(tmp_path):
    with Editor(tmp_path, {"workspace": {"applyEdit": True}}, takes_action_literals=False) as editor:
        assert editor.server_capabilities["codeActionProvider"] is True
        editor.diagnose("a.py", PYTHON_PROGRAM)
        commands = editor.actions("a.py", 3)
        assert {key for each in commands for key in each} == {"title", "command", "arguments"}
        editor.run(next(each for each in commands if "Ignore" in each["title"]))
        edits = editor.receive("workspace/applyEdit")["edit"]["changes"][editor.uri("a.py")]
        assert editor.diagnose("a.py", edited(PYTHON_PROGRAM, edits)) == []


def test_the_baseline_is_followed_and_generated_files_are_left_alone(tmp_path):
    write(tmp_path, {"spawnlint.toml": 'baseline = "known.json"'})
    run_module("spawnlint", "--write-baseline", "known.json", cwd=tmp_path)
    with Editor(tmp_path) as editor:
        assert editor.diagnose("b.py", f"# @generated\n{PYTHON_PROGRAM}") == []
        assert len(editor.diagnose("a.py", PYTHON_PROGRAM)) == 1
        write(tmp_path, {"a.py": PYTHON_PROGRAM})
        run_module("spawnlint", "--write-baseline", "known.json", cwd=tmp_path)
        assert editor.pushed("a.py") == []


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("workspace/didChangeConfiguration", {"settings": {}}),
        ("workspace/didChangeWatchedFiles", {"changes": []}),
    ],
)
def test_a_notice_of_changed_settings_raises_no_error(tmp_path, method, params):
    with Editor(tmp_path) as editor:
        editor.notify(method, params)
        editor.diagnose("a.py", PYTHON_PROGRAM)
        assert editor.unread == []
