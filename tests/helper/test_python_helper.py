import sys

import pytest
from helper.support import PYTHON_HELPER, PYTHONS, mutant, run_check

GRIDS = ["inputs", "sizes", "options", "endings"]
FILE_CHECKS = [
    "transport",
    "modes",
    "read_only",
    "removed_before_write",
    "throws_leave_nothing",
    "few_descriptors",
    "signals",
    "unread_bytes",
]
CHECKS = [
    *FILE_CHECKS,
    *(f"{name}:no-memfd" for name in FILE_CHECKS),
    "fallback",
    "default_sigpipe",
    "assert_input_consumed",
    "doubles",
]
REMOVAL = "        os.unlink(path)\n        os.rmdir(folder)\n"
LATE_REMOVAL = "        cleanup.callback(os.rmdir, folder)\n        cleanup.callback(os.unlink, path)\n"
MUTATIONS = [
    ("transport", "if data is None:", "if not data:"),
    ("modes:no-memfd", "mode=0o600", "mode=0o644"),
    ("modes:no-memfd", "    path = os.path.join(", "    os.chmod(folder, 0o755)\n    path = os.path.join("),
    (
        "read_only:no-memfd",
        "on_failure.enter_context(io.FileIO(path",
        "on_failure.enter_context(io.FileIO(path, 'r+'",
    ),
    ("removed_before_write:no-memfd", REMOVAL, LATE_REMOVAL),
    ("signals:no-memfd", REMOVAL, LATE_REMOVAL),
    ("throws_leave_nothing:no-memfd", "cleanup.enter_context(reader)", "reader"),
    ("few_descriptors:no-memfd", "on_failure.callback(os.rmdir, folder)", ""),
    ("fallback", "if file is None:", "if file is None and options.update(input=b'') is None:"),
    ("unread_bytes", "data.nbytes - file.tell()", "0"),
    ("assert_input_consumed", "result.returncode <= 0", "result.returncode == 0"),
    ("inputs", 'options.get("errors") or "strict"', '"ignore"'),
]


def run_named(python, helper, name, tmp_path):
    return run_check(python, "differential.py" if name in GRIDS else "guarantees.py", helper, name, tmp_path)


@pytest.mark.parametrize("python", PYTHONS, ids=["current", *PYTHONS[1:]])
@pytest.mark.parametrize("name", [*GRIDS, *CHECKS])
def test_helper_keeps_its_promise(python, name, tmp_path):
    result = run_named(python, PYTHON_HELPER, name, tmp_path)
    assert result.stdout == "ok\n", result.stderr


@pytest.mark.parametrize(("name", "old", "new"), MUTATIONS, ids=[name for name, _, _ in MUTATIONS])
def test_broken_helper_is_caught(name, old, new, tmp_path):
    result = run_named(sys.executable, mutant(PYTHON_HELPER, old, new, tmp_path), name, tmp_path)
    assert "AssertionError" in result.stderr
