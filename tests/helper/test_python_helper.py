import sys

import pytest
from helper.support import PYTHON_HELPER, PYTHONS, mutant, python_copy, run_check

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the helper does nothing there")

GRIDS = ["inputs", "sizes", "options", "endings"]
WRAPPER_CHECKS = [
    *GRIDS,
    *("transport", "mode", "removed_before_write", "throws_leave_nothing", "few_descriptors", "signals"),
    *("fallback", "default_sigpipe", "doubles", "patched_popen", "tracers"),
    pytest.param("read_only", marks=pytest.mark.skipif(sys.platform != "linux", reason="/dev/fd reopens")),
]
FILE_CHECKS = ["unread_bytes", "assert_input_consumed", "input_file", "ready_made"]
FORMS = {"file": lambda folder: PYTHON_HELPER, "copy": python_copy}
MUTATIONS = [
    ("transport", 'get("input") is not None', 'get("input")'),
    ("read_only", '{writer.name:d}")  #', '{writer.name:d}", "r+")  #'),
    ("throws_leave_nothing", "with file or nullcontext():", "with nullcontext():"),
    ("fallback", 'writer.write(kw["input"])', 'writer.write(kw.pop("input"))'),
    ("unread_bytes", "size - file.tell()", "0"),
    ("assert_input_consumed", "result.returncode <= 0", "result.returncode == 0"),
    ("inputs", '"errors": get("errors")', '"errors": get("errors") and "ignore"'),
    ("inputs", ' and not "".encode(get("encoding") or "ascii")', ""),
    ("doubles", "own = sp.run,", "own = run,"),
    ("patched_popen", ', of["communicate"]', ", run"),
    (
        "tracers",
        '(of := vars(sp.Popen))["__init__"], of["communicate"]',
        "sp.Popen.__init__, sp.Popen.communicate",
    ),
]
each_python = pytest.mark.parametrize("python", PYTHONS, ids=["current", *PYTHONS[1:]])


def run_named(python, helper, name, tmp_path):
    return run_check(python, "differential.py" if name in GRIDS else "guarantees.py", helper, name, tmp_path)


@each_python
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", WRAPPER_CHECKS)
def test_wrapper_keeps_its_promise(python, form, name, tmp_path):
    result = run_named(python, FORMS[form](tmp_path), name, tmp_path)
    assert result.stdout == "ok\n", result.stderr


@each_python
@pytest.mark.parametrize("name", FILE_CHECKS)
def test_helper_file_keeps_its_api(python, name, tmp_path):
    result = run_named(python, PYTHON_HELPER, name, tmp_path)
    assert result.stdout == "ok\n", result.stderr


@pytest.mark.parametrize(("name", "old", "new"), MUTATIONS, ids=[name for name, _, _ in MUTATIONS])
def test_broken_helper_is_caught(name, old, new, tmp_path):
    result = run_named(sys.executable, mutant(PYTHON_HELPER, old, new, tmp_path), name, tmp_path)
    assert "AssertionError" in result.stderr
