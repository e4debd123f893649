"""The input rules agree with what real children receive from generated programs.

Set DIFFERENTIAL_SEEDS to try more programs.
"""

import os
import sys
from collections import Counter
from pathlib import Path

import pytest
from differential import javascript_forms, python_forms
from differential.generator import generate
from support import lint, places

from spawnlint.testing import run_script

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the child is tee")

SEEDS = range(int(os.environ.get("DIFFERENTIAL_SEEDS", "2")))
CALLS_PER_PROGRAM = 150
CODES = {"SPW001", "SPW101", "SPW102", "SPW103"}
NODE = ["node", "--require", str(Path(__file__).with_name("note_offered_input.cjs"))]
LANGUAGES = {"program.cjs": javascript_forms, "program.mjs": javascript_forms, "program.py": python_forms}

each_program = pytest.mark.parametrize(
    ("name", "seed"), [(name, seed) for name in LANGUAGES for seed in SEEDS]
)


def deserved_codes(program, folder):
    """Run the program, and give each case the code that its child's fate calls for, or None."""
    is_python = program.name.endswith(".py")
    (folder / program.name).write_text(program.source)
    result = run_script(*([sys.executable] if is_python else NODE), program.name, cwd=folder)
    assert result.returncode == 0, result.stderr

    def deserved(case):
        record = folder / case.record
        if not record.exists():  # a look-alike started no child
            return None
        received = record.read_text() == "data"
        if case.api == "Popen":
            return None if received else "SPW103"
        if received:
            return "SPW102" if is_python else "SPW101"
        return "SPW103" if record.with_suffix(".offered").exists() else None

    return {case: deserved(case) for case in program.cases}


def describe(disagreements):
    shortest = sorted(disagreements, key=len)[:5]
    return "\n\n".join([f"{len(disagreements)} calls disagree. The shortest:", *shortest])


@each_program
def test_findings_agree_with_what_each_child_received(tmp_path, name, seed):
    program = generate(LANGUAGES[name], name, seed, CALLS_PER_PROGRAM)
    deserved = deserved_codes(program, tmp_path)
    outcomes = Counter(deserved.values())
    assert min(outcomes[None], outcomes["SPW101"] + outcomes["SPW102"]) >= CALLS_PER_PROGRAM // 5
    assert outcomes["SPW103"] >= 3

    found = places(lint(name, program.source, CODES))

    disagreements = []
    for case, code in deserved.items():
        reported = [reported for line, reported in found if line == case.spawn_line]
        if reported != ([code] if code else []):
            disagreements.append(f"deserves {code}, got {reported}:\n{case.source}")
    if disagreements:
        pytest.fail(describe(disagreements), pytrace=False)
    assert {line for line, _ in found} <= {case.spawn_line for case in program.cases}


@each_program
def test_findings_are_the_same_without_shortcuts(name, seed):
    source = generate(LANGUAGES[name], name, seed, CALLS_PER_PROGRAM).source
    findings = lint(name, source, CODES)
    assert len(findings) >= CALLS_PER_PROGRAM // 5
    assert lint(name, source, CODES, shortcuts=False) == findings
