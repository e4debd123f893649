"""Start `unruly.py` and look for what it leaves. Shared with scripts/stress_runtime.py."""

import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

HARD_TO_STOP = [
    "ignores_term",
    "own_session",
    "own_session_without_environment",
    "orphan",
    "orphan_without_environment",
    "orphan_in_own_session",
    "keeps_forking",
    "daemonizes_on_term",
    "keeps_changing_pid",
]


def unruly(folder, behaviour):
    return [sys.executable, "-I", "-S", str(Path(__file__).with_name("unruly.py")), str(folder), behaviour]


def python(code, *args):
    return [sys.executable, "-I", "-S", "-c", code, *map(str, args)]


class WhenReady(threading.Event):
    """Cancels once the child is at its worst, however slow the machine."""

    def __init__(self, folder):
        super().__init__()
        self.flag = Path(folder, "ready")

    def is_set(self):
        return self.flag.exists()


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)


def kill_survivors(folder):
    """Kill the processes that were given `folder` as an argument, and return their command lines."""
    survivors = []
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if str(folder) in (command := process.cmdline()):
                survivors.append(command)
                process.kill()
    return survivors
