"""The builders that fixes are made from. `@` marks the node that a builder is given."""

import pytest

from spawnlint.fix import edits
from spawnlint.fix.edits import imports, lists
from spawnlint.source.text import Source
from spawnlint.syntax import forms
from spawnlint.syntax.languages import language_named
from spawnlint.syntax.tree import Tree

DIALECTS = {"py": "python", "js": "javascript", "ts": "typescript"}


def edited(extension, marked, build):
    source = Source(f"/a.{extension}", DIALECTS[extension], marked.replace("@", "").encode())
    tree, data = Tree(source, language_named(source.language)), source.data
    for change in sorted(
        build(tree.at(max(0, marked.find("@")))), key=lambda each: each.region.span, reverse=True
    ):
        data = data[: change.region.start] + change.text.encode() + data[change.region.end :]
    return data.decode()


def container_of(node):
    return next(each for each in node.ancestry() if isinstance(each.form, forms.Call | forms.Mapping))


@pytest.mark.parametrize(
    ("extension", "before", "after"),
    [
        ("py", "@f()", "f(X)"),
        ("py", "@f(a, b=1)", "f(a, b=1, X)"),
        ("py", "@f(\n    a,  # why\n)", "f(\n    a,  # why\n    X,\n)"),
        ("py", "@f(\r\n    a  # why\r\n)", "f(\r\n    a,  # why\r\n    X\r\n)"),
        ("js", "x = @{}", "x = { X }"),
        ("js", "@f(a, {\n  b,\n})", "f(a, {\n  b,\n}, X)"),
    ],
)
def test_append_item(extension, before, after):
    assert edited(extension, before, lambda node: lists.append_item(container_of(node), "X")) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x = @{ a }", "x = { X, a }"),
        ("x = @{\n  // about a\n  a,\n}", "x = {\n  X,\n  // about a\n  a,\n}"),
    ],
)
def test_prepend_item(before, after):
    assert edited("js", before, lambda node: lists.prepend_item(container_of(node), "X")) == after


@pytest.mark.parametrize(
    ("extension", "before", "after"),
    [
        ("py", "f(a, shell=@True)", "f(a)"),
        ("py", "f(a, shell=@True, b=1)", "f(a, b=1)"),
        ("py", "f(shell=@True)", "f()"),
        ("py", "f(\n    a,\n    shell=@True,\n)", "f(\n    a,\n)"),
        ("py", "f(\n    a,\n    shell=@True,  # why\n)", "f(\n    a,\n     # why\n)"),
        ("py", "f(a, shell=@True,\n  b=1)", "f(a,\n  b=1)"),
        ("py", "f(\n    a,  # why\n    shell=@True\n)", "f(\n    a  # why\n)"),
        ("js", "x = { a, shell: @true }", "x = { a }"),
        ("js", "x = { @shell /* why */, a }", "x = {  /* why */ a }"),
    ],
)
def test_delete_item(extension, before, after):
    assert edited(extension, before, lambda node: lists.delete_item(container_of(node), node)) == after


@pytest.mark.parametrize(
    ("extension", "before", "after"),
    [
        ("js", "{\n  const c = @f(); // why\n}", "{\n  const c = f(); // why\n  X;\n}"),
        ("js", "@f()\n;[1].map(g)\n", "f()\nX\n;[1].map(g)\n"),
        ("js", "{ @f(); g(); }", "{ f(); X; g(); }"),
        ("js", "@f()", "f(); X"),
        ("py", "if a:\r\n\t@f()\r\n", "if a:\r\n\tf()\r\n\tX\r\n"),
        ("py", "if a: @f()\n", "if a: f(); X\n"),
    ],
)
def test_insert_statement_after(extension, before, after):
    assert edited(extension, before, lambda node: [edits.insert_statement_after(node, "X")]) == after


@pytest.mark.parametrize(
    ("extension", "before", "after"),
    [
        ("py", "import shlex\n@x", "import shlex\nshlex.quote"),
        ("py", "from shlex import quote as q\n@x", "from shlex import quote as q\nq"),
        ("py", "import os\nimport sys\n@x", "import os\nimport shlex\nimport sys\nshlex.quote"),
        ("py", '"""Doc."""\n\nimport sys\n@x', '"""Doc."""\n\nimport shlex\nimport sys\nshlex.quote'),
        (
            "py",
            "#!/bin/python\nshlex = 1\n@x",
            "#!/bin/python\nimport shlex as shlex_2\nshlex = 1\nshlex_2.quote",
        ),
        ("js", "import { a } from 'shlex'\n@x", "import { a, quote } from 'shlex'\nquote"),
        ("js", "import * as s from 'shlex'\n@x", "import * as s from 'shlex'\ns.quote"),
        (
            "js",
            "let { a } = require('shlex'), quote\n@x",
            "let { a, quote: quote2 } = require('shlex'), quote\nquote2",
        ),
        ("js", "'use strict';\n@x", "'use strict';\nconst { quote } = require(\"node:shlex\");\nquote"),
        (
            "ts",
            "import type { a } from 'shlex'\n@x",
            "import type { a } from 'shlex'\nimport { quote } from 'node:shlex'\nquote",
        ),
    ],
)
def test_imported(extension, before, after):
    def build(node):
        name, changes = imports.imported(node, "shlex", "quote")
        return [*changes, edits.replace(node, name)]

    assert edited(extension, before, build) == after


@pytest.mark.parametrize(
    ("extension", "before", "after"),
    [
        ("py", "import os, old\nx", "import os\nx"),
        ("py", "from a import b as old, c\n", "from a import c\n"),
        ("py", "import old\nx  # old\n", "x  # old\n"),
        ("py", "import old\nold.f()\n", "import old\nold.f()\n"),
        ("py", "if a:\n    import old\n", "if a:\n    import old\n"),
        ("js", "import { old, b } from 'a';\n", "import { b } from 'a';\n"),
        ("js", "const { a: old } = require('a');\nx", "x"),
        ("js", "const old = require('a'), b = 1;\n", "const b = 1;\n"),
        ("js", "import { old } from 'a';\nexport { old };", "import { old } from 'a';\nexport { old };"),
        (
            "ts",
            "import { old } from 'a';\nlet x: typeof old;",
            "import { old } from 'a';\nlet x: typeof old;",
        ),
    ],
)
def test_unused_import(extension, before, after):
    assert edited(extension, before, lambda node: imports.unused_import(node.tree, "old")) == after


@pytest.mark.parametrize("text", ["plain", "it's", "both ' and \"", "a\\b\n\t\0"])
def test_a_string_stays_text(text):
    assert eval(edited("py", "@x", lambda node: [edits.replace(node, edits.string(node.tree, text))])) == text
