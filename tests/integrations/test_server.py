from pathlib import Path

import pytest
from integrations.lsp_client import CREATES_FILES, Editor, edited
from integrations.support import (
    NODE_CALL,
    NODE_IMPORT,
    NODE_PROGRAM,
    PYTHON_CALL,
    PYTHON_PROGRAM,
    write,
)
from pygls.uris import to_fs_path

from spawnlint.rules import RULES
from spawnlint.rules.manual import page

FIX_ALL = "source.fixAll.spawnlint"


@pytest.fixture(scope="module")
def shared_editor(tmp_path_factory):
    capabilities = {**CREATES_FILES, "window": {"showDocument": {"support": True}}}
    with Editor(tmp_path_factory.getbasetemp(), capabilities) as editor:
        yield editor


@pytest.fixture
def editor(shared_editor, tmp_path):
    """One server for most tests, since it is slow to start. Each has a folder of its own."""
    shared_editor.root = tmp_path
    yield shared_editor
    for name in list(shared_editor.versions):
        shared_editor.close(name)
        assert shared_editor.pushed(name) == []
    shared_editor.unread.clear()


def codes(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def titled(words, actions):
    [action] = [action for action in actions if words in action["title"]]
    return action


def apply_and_save(action, editor, name, text):
    texts = {editor.uri(name): text}
    for change in action["edit"]["documentChanges"]:
        uri = change["textDocument"]["uri"]
        texts[uri] = edited(texts[uri], change["edits"])
    write(editor.root, {to_fs_path(uri): text for uri, text in texts.items()})
    return texts[editor.uri(name)]


def test_diagnostics_follow_the_unsaved_text(editor):
    write(editor.root, {"a.py": "saved = True\n"})
    [diagnostic] = editor.diagnose("a.py", PYTHON_PROGRAM)
    assert (diagnostic["code"], diagnostic["source"], diagnostic["severity"]) == ("SPW102", "spawnlint", 2)
    assert diagnostic["range"]["start"] == {"line": 3, "character": 0}
    assert editor.diagnose("a.py", PYTHON_PROGRAM.replace("input=", "stdin=")) == []


def test_the_link_and_the_explain_action_open_the_rule(editor):
    [diagnostic] = editor.diagnose("a.py", PYTHON_PROGRAM)
    link = diagnostic["codeDescription"]["href"]
    assert Path(to_fs_path(link)).read_text(encoding="utf-8") == page(RULES["SPW102"])
    editor.run(titled("Explain", editor.actions("a.py", 3))["command"])
    assert editor.receive("window/showDocument")["uri"] == link


def test_an_editor_that_cannot_open_pages_gets_the_rule_as_a_hover(editor):
    def hover_on(line):
        place = {"textDocument": {"uri": plain.uri("a.py")}, "position": {"line": line, "character": 0}}
        return plain.request("textDocument/hover", place)

    assert not editor.server_capabilities.get("hoverProvider")
    with Editor(editor.root) as plain:
        plain.diagnose("a.py", PYTHON_PROGRAM)
        assert plain.server_capabilities["hoverProvider"]
        assert hover_on(3)["contents"]["value"] == page(RULES["SPW102"])
        assert hover_on(0) is None


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 13), ("utf-16", 6), ("utf-32", 5)])
def test_columns_are_in_the_agreed_unit(tmp_path, encoding, width):
    with Editor(tmp_path, {"general": {"positionEncodings": [encoding]}}) as editor:
        assert editor.server_capabilities["positionEncoding"] == encoding
        # Neither U+2028 nor a form feed ends a line, but a lone CR does.
        text = f"// \f\r{NODE_IMPORT}/*😀é\u2028\ud83d\f*/{NODE_CALL}"
        [diagnostic] = editor.diagnose("a.mjs", text)
        assert diagnostic["range"]["start"] == {"line": 2, "character": width + len("/**/")}


def test_a_bom_counts_and_a_coding_line_is_not_applied_twice(editor):
    [diagnostic] = editor.diagnose("a.js", f"\ufeff{NODE_CALL}")
    assert diagnostic["range"]["start"] == {"line": 0, "character": 1}
    [diagnostic] = editor.diagnose("a.py", f"# coding: latin-1\nimport subprocess\n'é';{PYTHON_CALL}")
    assert diagnostic["range"]["start"] == {"line": 2, "character": 4}


@pytest.mark.parametrize(
    ("name", "language_id", "text", "expected"),
    [
        ("untitled:Untitled-1", "python", PYTHON_PROGRAM, ["SPW102"]),
        ("untitled:Untitled-2", "typescript", NODE_PROGRAM, ["SPW101"]),
        ("tool", "plaintext", f"#!/usr/bin/env node\n{NODE_PROGRAM}", ["SPW101"]),
        ("a b%41#é.vue", "vue", f"<script>\n{NODE_PROGRAM}</script>", ["SPW101"]),
        (
            "a.ipynb",
            "json",
            '{"cells": [{"cell_type": "code", "source": "import subprocess\\nsubprocess.run(a, input=b)"}]}',
            ["SPW102"],
        ),
        ("half.ipynb", "json", '{"cells": "subprocess', ["SPW001"]),
        ("notes.md", "markdown", PYTHON_PROGRAM, []),
        ("node_modules/a/index.js", "javascript", NODE_PROGRAM, []),
    ],
)
def test_kinds_of_buffer(editor, name, language_id, text, expected):
    assert codes(editor.diagnose(name, text, language_id)) == expected


@pytest.mark.parametrize(("name", "text"), [("a.py", PYTHON_PROGRAM), ("a.ts", NODE_PROGRAM)])
def test_typing_a_program_letter_by_letter_raises_no_error(editor, name, text):
    for length in range(len(text) + 1):
        diagnostics = editor.diagnose(name, text[:length])
        editor.actions(name, text.count("\n", 0, length))
    assert len(diagnostics) == 1
    assert editor.unread == []


def test_actions_are_for_the_latest_version_whatever_the_editor_remembers(editor):
    stale = editor.diagnose("a.py", PYTHON_PROGRAM)
    editor.type("a.py", f"\n\n{PYTHON_PROGRAM}")
    assert editor.actions("a.py", 3, ["quickfix"], stale) == []
    change = editor.actions("a.py", 5, ["quickfix"], stale)[0]["edit"]["documentChanges"][-1]
    assert change["textDocument"] == {"uri": editor.uri("a.py"), "version": 2}
    assert editor.actions("never-opened.py", 0) == []


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.py", "if x:\r\n\tCALL\r\n", "if x:\r\n\t# spawnlint: ignore[SPW102]\r\n\tCALL\r\n"),
        ("a.py", "x = \\\n  CALL\n", "x = \\\n  CALL  # spawnlint: ignore[SPW102]\n"),
        (
            "a.py",
            "CALL  # spawnlint: ignore[SPW208] why\n",
            "CALL  # spawnlint: ignore[SPW208, SPW102] why\n",
        ),
        ("a.js", "// spawnlint: ignore[SPW208]\nCALL", "// spawnlint: ignore[SPW208, SPW101]\nCALL"),
        ("a.ts", "// @ts-expect-error\nCALL\n", "// @ts-expect-error\nCALL // spawnlint: ignore[SPW101]\n"),
        ("a.js", "`\n😀${CALL}\n`", "`\n😀${/* spawnlint: ignore[SPW101] */ CALL}\n`"),
        ("a.tsx", "<p>\n{CALL}\n</p>", "<p>\n{/* spawnlint: ignore[SPW101] */ CALL}\n</p>"),
    ],
)
def test_silencing_a_line(editor, name, before, after):
    start, call = ("import subprocess\r\n", PYTHON_CALL) if name == "a.py" else (NODE_IMPORT, NODE_CALL)
    before, after = (start + text.replace("CALL", call) for text in (before, after))
    [diagnostic] = editor.diagnose(name, before)
    action = titled("Ignore", editor.actions(name, diagnostic["range"]["start"]["line"]))
    assert apply_and_save(action, editor, name, before) == after
    assert editor.diagnose(name, after) == []


def test_config_changes_show_without_a_word_from_the_editor(editor):
    write(editor.root, {"base.toml": "", "spawnlint.toml": 'extend = "base.toml"'})
    assert codes(editor.diagnose("a.py", PYTHON_PROGRAM)) == ["SPW102"]
    for config, expected in ('select = ["SPW208"]', ["SPW208"]), ('exclude = ["a.py"]', []):
        write(editor.root, {"next.toml": config})
        (editor.root / "next.toml").replace(editor.root / "base.toml")
        assert codes(editor.pushed("a.py")) == expected


def test_broken_config_gives_one_message_and_the_server_lives_on(editor):
    write(editor.root, {"spawnlint.toml": 'selct = ["SPW208"]'})
    for name in "a.py", "a.py", "b.py":
        assert codes(editor.diagnose(name, PYTHON_PROGRAM)) == ["SPW102"]
    assert "unknown key 'selct'; did you mean 'select'?" in editor.receive("window/showMessage")["message"]
    assert editor.unread == []
    assert editor.actions("a.py", 0, [FIX_ALL]) == []
    write(editor.root, {"spawnlint.toml": 'select = ["SPW208"]'})
    assert codes(editor.diagnose("a.py", PYTHON_PROGRAM)) == ["SPW208"]


def test_an_editor_that_pulls_gets_no_pushes_and_is_told_to_pull_again(tmp_path):
    capabilities = {
        "textDocument": {"diagnostic": {}},
        "workspace": {"diagnostics": {"refreshSupport": True}},
    }
    with Editor(tmp_path, capabilities) as editor:
        editor.type("a.py", PYTHON_PROGRAM)
        assert codes(editor.pulled("a.py")) == ["SPW102"]
        write(tmp_path, {"spawnlint.toml": 'ignore = ["SPW102"]'})
        editor.receive("workspace/diagnostic/refresh")
        assert editor.pulled("a.py") == []
        assert editor.unread == []


@pytest.mark.parametrize("shuts_down", [True, False])
def test_the_exit_status_tells_whether_shutdown_came_first(tmp_path, shuts_down):
    with Editor(tmp_path) as editor:
        [diagnostic] = editor.diagnose("a.py", PYTHON_PROGRAM)
        if shuts_down:
            editor.request("shutdown")
        editor.notify("exit")
        assert editor.process.wait(60) == (0 if shuts_down else 1)
    assert not Path(to_fs_path(diagnostic["codeDescription"]["href"])).parent.exists()
