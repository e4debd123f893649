"""Whatever is done to a source, its fix loses no byte and adds no syntax error."""

import os
import random
import re
import shlex
import warnings

import pytest
from fixing.projects import is_kept

ROUNDS = int(os.environ.get("SPAWNLINT_TEST_MUTATIONS", "150"))
PYTHON = '''#!/usr/bin/env python3
"""Doc."""
from __future__ import annotations
import subprocess
from subprocess import run
def go(data, runner=run):
    return(runner)(["a"], input=subprocess.check_output(["é"], input=data))
subprocess.run(["b"], input=f"{run(['c'], input=b'x')}")
'''
JAVASCRIPT = """// Licence
'use strict'
const cp = require("child_process");
const { execSync } = cp
function go(deps) { return(deps)?.cp.spawnSync("a", { input: execSync("é", { input: 1 }) }) }
;(0, cp.execFileSync)("b", { input: `${cp["execSync"]("c", { input: "x" })}` })
"""
PIECES = [
    *"()[]{};,.'\"`#\\ \t\n\r\f",
    "\r\n",
    "\\\n",
    "?.",
    "//",
    "/* é */",
    "/*\n*/",
    "await ",
    "new ",
    "\n\n",
    "0",
]
# Prints the names of the files that V8 cannot compile.
COMPILE = """
for (const name of fs.readdirSync("."))
  try { if (name.endsWith(".cjs")) new vm.Script(fs.readFileSync(name, "utf8")); }
  catch { console.log(name); }
"""


def mutated(text, chance):
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(chance.randint(1, 3)):
        ends = [index for index, token in enumerate(tokens) if token == "\n"]
        at = chance.choice([0, *ends]) if chance.random() < 0.4 else chance.randrange(len(tokens))
        tokens[at : at + chance.choice([0, 0, 1, 2])] = chance.choices(PIECES, k=chance.randint(0, 1))
    return "".join(tokens)


def broken_python(sandbox):
    broken = set()
    for name, data in sandbox.files().items():
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(data, name, "exec")
        except SyntaxError:
            broken.add(name)
    return broken


def broken_javascript(sandbox):
    (printed, _), _ = sandbox.run(f"node -e {shlex.quote(COMPILE)}")
    return set(printed.split())


@pytest.mark.parametrize(
    ("text", "extension", "broken"),
    [(PYTHON, "py", broken_python), (JAVASCRIPT, "cjs", broken_javascript)],
    ids=["python", "javascript"],
)
def test_a_fix_only_adds_and_still_compiles(sandbox, text, extension, broken):
    chance = random.Random(1)
    sandbox.write({f"m{number}.{extension}": mutated(text, chance) for number in range(ROUNDS)})
    before, broken_before = sandbox.files(), broken(sandbox)
    sandbox.fix(unsafe=True)
    after = sandbox.files()
    assert all(is_kept(data, after[name]) for name, data in before.items())
    assert {name: after[name] for name in broken(sandbox) - broken_before} == {}
    valid = before.keys() - broken_before
    assert sum(before[name] != after[name] for name in valid) > len(valid) / 2
    sandbox.fix(unsafe=True)
    assert {
        name: data for name, data in sandbox.files().items() if name in valid and data != after[name]
    } == {}
