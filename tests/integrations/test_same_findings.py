"""Every fixture, through the command, flake8 and the server."""

import ast
import re

import pytest
from integrations.lsp_client import Editor, offset_of
from integrations.support import ROOT, findings, run_module, write

from spawnlint.rules import RULES
from spawnlint.source.kinds import KINDS

FIXTURES = sorted(
    path
    for path in (ROOT / "fixtures").glob("*/*")
    if KINDS.get(path.suffix) not in (None, "notebook") and ".fixed." not in path.name
)


def with_emoji_and_crlf(path):
    """The emoji go in front of code, where they move its columns."""
    text = path.read_text(encoding="utf-8")
    if KINDS[path.suffix] == "python":
        text = re.sub(r"(?m)^( *)(?=(?:\w+ = )?[\w.]+\(.*\)  # expect:)", r'\1"😀é"; ', text)
    else:
        text = re.sub(r"(?m)^(?=.*expect:)", "/* 😀é */ ", text)
    return text.replace("\n", "\r\n")


def line_and_column(text, position):
    before = text[: offset_of(text, position)]
    return position["line"] + 1, len(before) - before.rfind("\n")


def compiles(text):
    try:
        return bool(ast.parse(text))
    except SyntaxError:
        return False


@pytest.fixture(scope="module")
def texts():
    return {
        f"{path.parent.name}/{variant}/{path.name}": text
        for path in FIXTURES
        for variant, text in [
            ("plain", path.read_text(encoding="utf-8")),
            ("wide", with_emoji_and_crlf(path)),
        ]
    }


def test_the_three_front_ends_agree(tmp_path, texts):
    write(tmp_path, {**texts, "spawnlint.toml": 'select = ["ALL"]'})
    by_command = findings(cwd=tmp_path)
    for rule in RULES.values():
        if any(path.parent.name == rule.name for path in FIXTURES):
            assert any(each["code"] == rule.code and "/wide/" in each["path"] for each in by_command), (
                rule.name
            )
    assert by_command

    by_server = []
    with Editor(tmp_path) as editor:
        for name, text in texts.items():
            for each in editor.diagnose(name, text):
                start, end = (line_and_column(text, each["range"][side]) for side in ("start", "end"))
                by_server.append((name, *start, *end, each["code"], each["message"].partition("\n")[0]))
            editor.close(name)
    fields = "path", "line", "column", "end_line", "end_column", "code", "message"
    assert sorted(by_server) == sorted(tuple(each[field] for field in fields) for each in by_command)

    # flake8 runs no plugin on a file that this Python cannot parse.
    python = [name for name, text in texts.items() if name.endswith(".py") and compiles(text)]
    by_flake8 = run_module("flake8", "--select=SPW", *python, cwd=tmp_path).stdout.splitlines()
    assert by_flake8
    assert sorted(by_flake8) == sorted(
        "{path}:{line}:{column}: {code} {message}".format(**each)
        for each in by_command
        if each["path"] in python
    )
