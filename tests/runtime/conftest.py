import sys
import textwrap
import threading
from pathlib import Path

import psutil
import pytest
from runtime.children import kill_survivors

collect_ignore_glob = ["test_*.py"] if sys.platform == "win32" else []  # the children use fork and signals


@pytest.fixture(autouse=True)
def nothing_is_left(tmp_path):
    def held():
        us = psutil.Process()
        return {"children": set(us.children()), "threads": set(threading.enumerate()), "fds": us.num_fds()}

    before = held()
    yield
    after = held()
    assert kill_survivors(tmp_path) == []
    assert after["children"] <= before["children"]  # zombies count
    assert after["threads"] <= before["threads"]
    assert after["fds"] <= before["fds"]


@pytest.fixture
def run_caller(tmp_path, run_script):
    """Run a program that uses the runtime in a process of its own, where it may be signalled or exit."""

    def run(code, *args, **options):
        script = tmp_path / "caller.py"
        script.write_text(PRELUDE + textwrap.dedent(code))
        return run_script(script, tmp_path, *args, env={"PYTHONPATH": Path(__file__).parents[1]}, **options)

    return run


PRELUDE = """\
import os, signal, subprocess, sys, threading, time
from pathlib import Path
import psutil
from runtime.children import *
from spawnlint.runtime import *
folder = Path(sys.argv[1])
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored

def when_ready(action):
    threading.Thread(target=lambda: (wait_until((folder / "ready").exists), action())).start()

def press_ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)

"""
