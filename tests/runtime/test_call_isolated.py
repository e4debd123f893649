import gzip
import os
import resource
import signal
import subprocess
import sys
import threading
from functools import partial

import pytest
from runtime import isolated_functions as functions
from runtime.children import WhenReady, unruly

from spawnlint.runtime import Limits, call_isolated


def test_gives_the_value_from_a_fresh_interpreter_each_time():
    outcomes = [call_isolated(functions.count_calls, timeout=30) for _ in range(2)]
    assert [(outcome.ok, outcome.value, outcome.error) for outcome in outcomes] == [(True, 1, None)] * 2
    assert functions.calls == []


def test_keywords_go_through_partial():
    assert call_isolated(partial(int, base=2), "101", timeout=30).value == 5


def test_the_value_is_not_bound_by_max_output():
    data = os.urandom(3 << 20)
    assert call_isolated(bytes, data, timeout=30, max_output=10).value == data


def test_printing_does_not_disturb_the_reply(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('a banner')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    outcome = call_isolated(functions.chatter, timeout=30)
    assert (outcome.value, outcome.output) == ("value", "printed\nwritten\n")


@pytest.mark.parametrize(
    ("call", "explanation"),
    [
        ([functions.raise_unpicklable], ["in raise_unpicklable", "RuntimeError: ('no luck'"]),
        ([threading.RLock], ["result cannot be pickled", "RLock"]),
        ([functions.return_unloadable], ["result cannot be unpickled", "second"]),
        ([sys.exit, 3], ["SystemExit: 3"]),
        ([os._exit, 0], ["status 0 and no reply"]),
        ([signal.raise_signal, signal.SIGKILL], ["status -9 and no reply"]),
    ],
)
def test_a_failure_is_explained(call, explanation):
    outcome = call_isolated(*call, timeout=30)
    assert (outcome.ok, outcome.value, outcome.timed_out) == (False, None, False)
    assert [part for part in explanation if part not in outcome.error] == []


def test_a_loop_times_out():
    outcome = call_isolated(functions.loop, timeout=0.3)
    assert (outcome.ok, outcome.timed_out, outcome.error) == (False, True, "timed out after 0.3 s")


def test_cancellation_ends_what_the_function_started(tmp_path):
    command = unruly(tmp_path, "orphan_in_own_session")
    outcome = call_isolated(subprocess.run, command, timeout=30, cancel=WhenReady(tmp_path), grace=0)
    assert (outcome.ok, outcome.cancelled) == (False, True)


def test_a_thread_left_running_does_not_hold_up_the_value():
    assert call_isolated(functions.leave_a_thread, timeout=30).value == "left"


def test_files_left_open_are_written_out(tmp_path):
    plain, packed = tmp_path / "plain", tmp_path / "packed.gz"
    assert call_isolated(functions.leave_files_open, str(plain), str(packed), timeout=None).ok
    assert (plain.read_bytes(), gzip.decompress(packed.read_bytes())) == (b"buffered", b"buffered")


def test_a_file_left_open_that_cannot_be_written_is_an_error(tmp_path):
    path = str(tmp_path / "plain")
    outcome = call_isolated(functions.leave_files_open, path, timeout=30, limits=Limits(file_size=3))
    assert "left open could not be written" in outcome.error


def test_limits_apply():
    limits = Limits(open_files=40)
    assert call_isolated(resource.getrlimit, resource.RLIMIT_NOFILE, timeout=30, limits=limits).value == (
        40,
        40,
    )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ([lambda: 1], "module-level function.*lambda"),
        ([id, threading.Lock()], "lock"),
        (["f"], "needs a function"),
    ],
)
def test_a_call_that_cannot_travel_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call_isolated(*call, timeout=30)


SCRIPT = """
from dataclasses import dataclass
from spawnlint.runtime import call_isolated

@dataclass
class Box:
    size: int

def double(box):
    return Box(box.size * 2)

if __name__ == "__main__":
    print(call_isolated(double, Box(2), timeout=30).value == Box(4))
"""


def test_functions_and_classes_of_the_main_script(tmp_path, run_script):
    (tmp_path / "no-extension").write_text(SCRIPT)
    result = run_script(sys.executable, "no-extension")
    assert (result.stdout, result.stderr) == ("True\n", "")


def test_a_main_module_with_relative_imports(tmp_path, run_script):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/sibling.py").touch()
    (tmp_path / "app/__main__.py").write_text("from . import sibling" + SCRIPT)
    result = run_script(sys.executable, "-m", "app")
    assert (result.stdout, result.stderr) == ("True\n", "")


def test_a_main_without_a_file_is_refused(run_script):
    assert (
        "ValueError: the call needs something from __main__"
        in run_script(sys.executable, "-c", SCRIPT).stderr
    )


def test_an_unguarded_main_script_is_explained_and_does_not_recurse(run_caller):
    result = run_caller("""
        def work():
            pass

        print(call_isolated(abs, -1, timeout=30).value)
        print(call_isolated(work, timeout=30).error)
    """)
    assert result.stdout.startswith("1\n")  # a function from elsewhere needs no guard
    assert 'put the call under `if __name__ == "__main__":`' in result.stdout
