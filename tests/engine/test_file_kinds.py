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
