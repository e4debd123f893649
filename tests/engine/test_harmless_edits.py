"""Edits that leave a program's meaning alone leave its findings alone.

Set HARMLESS_EDIT_SEEDS to try more of them.
"""

import os
import random
import re
from collections import Counter

import pytest
import tree_sitter_python
import tree_sitter_typescript
from imports.tables import findings_in, write_project
from support import FIXTURES, lint, places
from tree_sitter import Language, Parser

from spawnlint.rules import DEFAULT_CODES

SEEDS = range(int(os.environ.get("HARMLESS_EDIT_SEEDS", "1")))
ALARMING = [
    "input: data, shell: true, shell=True, stdin=PIPE",
    "process.on('uncaughtException', report); child.on('error', report)",
    "if process.platform === 'win32' or sys.platform == 'win32' or os.name == 'nt'",
    "shlex.quote(name), escape(name), validate(name), is_safe(name)",
    "child.kill(); child.wait(); child.communicate(); clearTimeout(timer); return",
    "result.signal, result.error, returncode, setEncoding('utf8'), enumerable, PATH, @property",
    "import { spawnSync } from 'bun'; Bun.spawn; export * from './other'; from os import *",
]
UNRELATED = {
    True: "def unrelated_{0}(child, options, input=None):\n    options['input'] = child.kill()\n    return input\n",
    False: "function unrelated_{0}(child, options) {{\n  options.input = child.pid;\n  return options;\n}}\n",
}
BLOCKS = ("module", "block", "program", "statement_block", "object", "arguments", "argument_list")


def parse(path):
    grammar = (
        tree_sitter_python.language if path.suffix == ".py" else tree_sitter_typescript.language_typescript
    )
    return Parser(Language(grammar())).parse(path.read_bytes()).root_node


def nodes_in(node):
    yield node
    for child in node.named_children:
        yield from nodes_in(child)


# The others hold broken code, comments that silence a line, or the helper itself.
EDITABLE = [
    path
    for path in FIXTURES
    if path.parent.name not in ("unanalysed-code", "unused-ignore", "outdated-helper")
    and not parse(path).has_error
]
each_fixture = pytest.mark.parametrize("path", EDITABLE, ids=lambda path: f"{path.parent.name}/{path.name}")


@each_fixture
@pytest.mark.parametrize("seed", SEEDS)
def test_comments_blank_lines_and_unrelated_functions(path, seed):
    chance, is_python = random.Random(f"{path.name} {seed}"), path.suffix == ".py"
    lines = path.read_text("utf-8").splitlines(keepends=True)
    added = {}
    for node in (
        child for each in nodes_in(parse(path)) if each.type in BLOCKS for child in each.named_children
    ):
        row, column = node.start_point
        indent = lines[row][:column]
        if row and not indent.strip() and "spawnlint:" not in lines[row - 1]:
            choices = ["", "\n", f"{indent}{'#' if is_python else '//'} {chance.choice(ALARMING)}\n"]
            choices += [UNRELATED[is_python].format(row)] * (node.parent.parent is None and not node.is_extra)
            added[row] = chance.choice(choices)
    edited, line_now = "", {}
    for row, line in enumerate(lines):
        edited += added.get(row, "")
        line_now[row + 1] = edited.count("\n") + 1
        edited += line
    before = [(line_now[line], code) for line, code in places(lint(path.name, "".join(lines)))]
    assert places(lint(path.name, edited)) == before, edited


def is_variable(node):
    """Rather than a key, a keyword, an import, or a parameter that a caller may name."""
    parent = node.parent
    is_label = node in (parent.child_by_field_name("attribute"), parent.child_by_field_name("name"))
    if node.type != "identifier" or re.search("import|export|dotted|parameter", parent.type):
        return False
    return not is_label or parent.type == "variable_declarator"


@each_fixture
@pytest.mark.parametrize("seed", SEEDS)
def test_renamed_locals(path, seed):
    """A variable whose value is in view is judged by that value, whatever it is called."""
    chance, code = random.Random(f"{path.name} {seed}"), path.read_bytes()
    words = [node for node in nodes_in(parse(path)) if "identifier" in node.type]
    assigned = {
        node.text
        for node in words
        if node.parent.type in ("assignment", "variable_declarator") and node == node.parent.named_children[0]
    }
    # An injected `spawnSync` is known by its name alone, and so is a compiler's `__assign`.
    kept = {node.text for node in words if not is_variable(node)} | {
        b"spawnSync",
        b"execSync",
        b"execFileSync",
    }
    names = {name: b"local%d" % number for number, name in enumerate(sorted(assigned - kept - {b"require"}))}
    names = {old: new for old, new in names.items() if old[:1] != b"_" and chance.random() < 0.8}
    edited = code
    for node in sorted(words, key=lambda node: -node.start_byte):
        edited = edited[: node.start_byte] + names.get(node.text, node.text) + edited[node.end_byte :]
    assert places(lint(path.name, edited)) == places(lint(path.name, code)), edited.decode()


def movable_functions(root):
    """Those that are called, and that use no name of the module but its imports."""
    statements = [node for node in root.named_children if "import" not in node.type]
    targets = (
        target
        for statement in statements
        for node in (
            statement,
            *statement.named_children,
            *(b for a in statement.children for b in a.children),
        )
        if node.parent.type not in ("block", "statement_block")
        and (target := node.child_by_field_name("name") or node.child_by_field_name("left"))
    )
    defined = Counter(node.text for target in targets for node in nodes_in(target))
    mentioned = Counter(node.text for node in nodes_in(root) if "identifier" in node.type)
    for function in statements:
        if function.type in ("function_definition", "function_declaration"):
            name = function.child_by_field_name("name").text
            used = {node.text for node in nodes_in(function) if "identifier" in node.type}
            if used & set(defined) == {name} and defined[name] == 1 and mentioned[name] > 1:
                yield function


MOVES = [
    (path, function)
    for path in EDITABLE
    if path.suffix in (".py", ".mjs", ".ts")
    for function in movable_functions(parse(path))
]


@pytest.mark.parametrize(
    ("path", "function"), MOVES, ids=[f"{p.parent.name}/{p.name}:{f.start_point.row + 1}" for p, f in MOVES]
)
def test_a_function_moved_to_another_file(tmp_path, path, function):
    """Its findings go with it, or to its calls. All others stay."""
    code, name = path.read_bytes(), function.child_by_field_name("name").text
    imports = b"".join(node.text + b"\n" for node in function.parent.children if "import" in node.type)
    if path.suffix == ".py":
        link, moved = b"from moved import " + name, imports + function.text
    else:
        link, moved = b'import { %s } from "./moved";' % name, imports + b"export " + function.text
    rest = code[: function.start_byte] + link + b"\n" * function.text.count(b"\n") + code[function.end_byte :]
    paths = write_project(tmp_path, {path.name: rest, f"moved{path.suffix}": moved})
    stayed, went = (set(places(each)) for each in findings_in(paths, codes=DEFAULT_CODES).values())

    before = set(places(lint(path.name, code)))
    inside = {each for each in before if function.start_point.row < each[0] <= function.end_point.row + 1}
    assert before - inside - stayed == set(), "lost"
    assert {each for each in stayed - before if each[1] not in codes(inside)} == set(), "gained"
    assert codes(inside) - codes(went | (stayed - before)) == set(), "lost with the function"
    # Alone in its file, a function must allow for callers that are not in view.
    assert codes(went) - codes(inside) <= {"SPW105", "SPW203", "SPW401"}, "gained with the function"


def codes(findings):
    return {code for _, code in findings}
