import json

import pytest
from support import lint, places

from spawnlint.source.kinds import kind_of

CALL = 'require("child_process").execSync("jq", { input });'


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("#!/usr/bin/python3.12", "python"),
        ("#!/usr/bin/env -S python3 -u\r", "python"),
        ("#!/usr/bin/env -S uv run --script", "python"),
        ("#! /usr/bin/env node", "javascript"),
        ("#!/usr/bin/env -S npx tsx", "typescript"),
        ("#!/usr/bin/env bun", "typescript"),
        ("#!/usr/bin/env -S deno run --allow-run", "typescript"),
        ("#!/usr/bin/env bundle", None),
        ("#!/bin/sh", None),
        ("#!/opt/node/bin/other", None),
        ("python", None),
    ],
)
def test_scripts(line, kind):
    assert kind_of("tool", f"{line}\nnode\n".encode()) == kind


def notebook(*cells, language="python"):
    listed = [{"cell_type": kind, "source": text.splitlines(keepends=True)} for kind, text in cells]
    return json.dumps({"cells": listed, "metadata": {"kernelspec": {"language": language}}})


def test_notebook_is_reported_by_cell():
    call = "run([], **options)"
    text = notebook(
        ("markdown", call),
        ("code", "%pip install x\nfrom subprocess import run\noptions = {'input': b''}\nfiles = !ls 'it"),
        ("code", f"%%bash\n{call}"),
        ("code", f"if files:\n    !echo (\n    {call}\n%time {call}"),
    )
    findings = lint("a.ipynb", text)
    assert [(each.code, each.location.cell, *each.location[:2]) for each in findings] == [
        ("SPW102", 4, 3, 5),
        ("SPW102", 4, 4, 7),
    ]
    assert findings[0].labels[1].location.cell == 2
    assert findings[0].fix is None


def test_notebook_in_another_language_is_left_alone():
    assert (
        lint("a.ipynb", notebook(("code", "import subprocess; subprocess.run(input=1)"), language="R")) == []
    )


@pytest.mark.parametrize("text", ['{"cells": [subprocess', '{"worksheets": "subprocess"}', '["subprocess"]'])
def test_broken_notebook_is_named(text):
    [finding] = lint("a.ipynb", text)
    assert (finding.code, "notebook" in finding.message) == ("SPW001", True)


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        (
            "a.vue",
            f'<template>{CALL}</template>\n<script setup lang="ts" generic="T extends A<B>">\nlet a: T; {CALL}\n</script>',
            [3],
        ),
        ("a.vue", f"<!-- <script>{CALL}</script> -->\n<script src='x' />\n<SCRIPT>{CALL}</SCRIPT>", [3]),
        (
            "a.svelte",
            f'<script context="module">\n{CALL}\n</script>\n<p>it\'s</p>\n<script>\n{CALL}\n</script>',
            [2, 6],
        ),
        ("a.svelte", f'<script type="application/json">{CALL}</script>', []),
        (
            "a.astro",
            f"---\nconst a: string = '';\n{CALL}\n---\n<p>{CALL}</p>\n<script>{CALL}</script>",
            [3, 6],
        ),
    ],
)
def test_components(name, text, lines):
    assert places(lint(name, text)) == [(line, "SPW101") for line in lines]


def test_component_columns_count_the_markup():
    [finding] = lint("a.vue", f"<p>🙂</p><script>{CALL}</script>")
    assert finding.location.column == 17


def test_a_magic_only_starts_a_statement():
    cell = 'import subprocess\nsubprocess.run("echo %s"\n    %name, input=a \\\n%b)\n%cd it\'s\nsubprocess.run([], input=c)'
    assert places(lint("a.ipynb", notebook(("code", cell)))) == [(2, "SPW102"), (6, "SPW102")]


@pytest.mark.parametrize(
    "markup",
    [
        "<p>R&D</p>",
        "<p>a && b &amp; c</p>",
        '<a href="?a=1&b=2" id="a&&b">&</a>',
        "<p>{a && b} & {c & d}</p>",
    ],
)
@pytest.mark.parametrize("name", ["a.jsx", "a.tsx"])
def test_an_ampersand_in_jsx_is_no_alarm(name, markup):
    text = f'require("child_process").execSync("jq", {{ ...(a && {{ input: render({markup}) }}) }});'
    assert places(lint(name, text)) == [(1, "SPW101")]


@pytest.mark.parametrize(
    "text",
    [
        "import subprocess\ndef f[T: (a, b) = list[str], *U = *tuple[int]](x: T): subprocess.run([], input=x)",
        "lazy from subprocess import run\nrun([], input=x)",
        "import subprocess\ndef f(): \\\n subprocess.run([], input=(a.\nb))",
        b"# encoding text " + "\u00e9".encode() * 600 + b"\nimport subprocess; subprocess.run([], input=x)",
        b"# encoding text: " + "\u00e9".encode() * 600 + b"\nimport subprocess; subprocess.run([], input=x)",
        b"# caf\xe9 encoding\nimport subprocess; subprocess.run([], input=x)",
    ],
)
def test_valid_python_is_no_alarm(text):
    assert [finding.code for finding in lint("a.py", text)] == ["SPW102"]


@pytest.mark.parametrize("name", ["a.py", "a.js"])
def test_a_file_too_dense_for_memory_is_refused(name):
    start, call = ("import subprocess\n", "subprocess.run([], input=x)") if name == "a.py" else ("", CALL)
    [finding] = lint(name, f"{start}x = [{'1,' * 3_000_000}];{call}")
    assert (finding.code, "too dense" in finding.message) == ("SPW001", True)


def test_one_long_line_is_cut_between_statements_but_not_in_a_comment_or_a_string():
    hidden = f"{'a' * 300};var b = {CALL};"
    text = "var a = 1;" * 30_000 + f"var s = '{hidden}';var c = {CALL};// {hidden}"
    [finding] = lint("a.js", text)
    assert finding.location.column == text.index("var c = ") + len("var c = ") + 1
