"""The input rules agree with what real children receive from generated programs.

Set DIFFERENTIAL_SEEDS to try more programs.
"""

import os
import sys
from collections import Counter
from pathlib import Path

import pytest
from differential import javascript_forms, python_forms
from differential.generator import generate, generate_split
from imports.tables import findings_in, places_in, write_project

from spawnlint.testing import run_script

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the child is tee")

SEEDS = range(int(os.environ.get("DIFFERENTIAL_SEEDS", "2")))
CALLS_PER_PROGRAM = 150
CODES = frozenset({"SPW001", "SPW101", "SPW102", "SPW103"})
NODE = ["node", "--require", str(Path(__file__).with_name("note_offered_input.cjs"))]
LANGUAGES = {"program.cjs": javascript_forms, "program.mjs": javascript_forms, "program.py": python_forms}

each_program = pytest.mark.parametrize(
    ("write", "name", "seed"),
    [(write, name, seed) for write in (generate, generate_split) for name in LANGUAGES for seed in SEEDS],
)


def deserved_codes(program, folder):
    """Run the program, and give each case the code that its child's fate calls for, or None."""
    name = next(iter(program.files))
    is_python = name.endswith(".py")
    result = run_script(*([sys.executable] if is_python else NODE), name, cwd=folder)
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
def test_findings_agree_with_what_each_child_received(tmp_path, write, name, seed):
    program = write(LANGUAGES[name], name, seed, CALLS_PER_PROGRAM)
    paths = write_project(tmp_path, program.files)
    deserved = deserved_codes(program, tmp_path)
    outcomes = Counter(deserved.values())
    assert min(outcomes[None], outcomes["SPW101"] + outcomes["SPW102"]) >= CALLS_PER_PROGRAM // 5
    assert outcomes["SPW103"] >= 3

    found = places_in(tmp_path, findings_in(paths, codes=CODES))

    disagreements = []
    for case, code in deserved.items():
        reported = [reported for file, line, reported in found if (file, line) in case.lines]
        # A wrapper that sets `input` itself is reported in its own file, whatever this one caller does.
        is_for_all_callers = any(
            file.startswith("parts") and (file, line) in case.lines for file, line, _ in found
        )
        if reported != ([code] if code else []) and not is_for_all_callers:
            disagreements.append(f"deserves {code}, got {reported}:\n{case.source}")
    if disagreements:
        pytest.fail(describe(disagreements), pytrace=False)
    assert {place[:2] for place in found} <= {line for case in program.cases for line in case.lines}


@each_program
def test_findings_are_the_same_without_shortcuts(tmp_path, write, name, seed):
    paths = write_project(tmp_path, write(LANGUAGES[name], name, seed, CALLS_PER_PROGRAM).files)
    findings = findings_in(paths, codes=CODES)
    assert sum(map(len, findings.values())) >= CALLS_PER_PROGRAM // 5
    assert findings_in(paths, codes=CODES, shortcuts=False) == findings
