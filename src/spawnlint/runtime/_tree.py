"""Find the processes that belong to a call, and stop them."""

import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress

import psutil

# Only a process that is stuck in the kernel, or that we may not signal, outlasts this.
_KILL_PATIENCE = 2.0
_POLL_INTERVAL = 0.005


class ProcessTree:
    """A child and its descendants: by parentage, by session, or by the marker in their environment.

    The child must stay unreaped until `stop` is done. While it does, the system cannot give its pid,
    which is also the id of its session and group, to a stranger.
    """

    def __init__(self, child: subprocess.Popen[bytes], marker: str) -> None:
        self._child = child
        self._marker = marker
        self._root: psutil.Process | None = None
        with suppress(psutil.NoSuchProcess):  # the system reaps at once where SIGCHLD is ignored
            self._root = psutil.Process(child.pid)
        # A psutil.Process knows its start time, and refuses to signal a later owner of its pid.
        self._members = {self._root} if self._root else set()

    def child_is_alive(self) -> bool:
        return self._root is not None and _is_alive(self._root)

    def stop(self, grace: float, pause: Callable[[float], object], hurried: Callable[[], bool]) -> None:
        """TERM, wait up to `grace`, KILL, reap. Waits by calling `pause`; `hurried` ends the grace early."""
        try:
            self._look()
            # A stopped process acts on TERM only once it is resumed.
            _apply(self._members, psutil.Process.terminate, psutil.Process.resume)
            deadline = time.monotonic() + grace
            while time.monotonic() < deadline and not hurried() and (self._any_alive() or self._look()):
                pause(_POLL_INTERVAL)
        finally:
            self._kill()
            self._reap()

    def _kill(self) -> None:
        deadline = time.monotonic() + _KILL_PATIENCE
        # Freeze first: killing a parent would cut the trail to a child that it forked since the last look.
        if sys.platform != "win32" and self._owns_session():
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGSTOP)  # atomic, so no forker outruns it
        try:
            _apply(self._members, psutil.Process.suspend)
            while time.monotonic() < deadline and (newcomers := self._look()):
                _apply(newcomers, psutil.Process.suspend)
        finally:
            if sys.platform != "win32" and self._owns_session():
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._child.pid, signal.SIGKILL)
            _apply(self._members, psutil.Process.kill)
        deadline = time.monotonic() + _KILL_PATIENCE
        # The last look finds a process that was in the middle of exec, when it shows no environment.
        while time.monotonic() < deadline and (self._any_alive() or self._look()):
            _apply(self._members, psutil.Process.kill)
            time.sleep(_POLL_INTERVAL)

    def _reap(self) -> None:
        self._child.poll()
        if sys.platform != "win32":
            # Orphans become our children when we are process 1, as in a container.
            for member in self._members - {self._root}:
                with suppress(ChildProcessError):
                    if member.is_running():
                        os.waitpid(member.pid, os.WNOHANG)

    def _any_alive(self) -> bool:
        return any(map(_is_alive, self._members))

    def _owns_session(self) -> bool:
        return self._root is not None and self._root.is_running()

    def _look(self) -> set[psutil.Process]:
        """Note the members that are new since the last look, and return them."""
        found = []
        children = defaultdict(list)
        session = self._child.pid if self._owns_session() else None
        caller_started = psutil.Process().create_time()
        for pid in psutil.pids():
            with suppress(psutil.Error, ProcessLookupError, PermissionError):
                process = psutil.Process(pid)
                if process.create_time() < caller_started:
                    continue
                children[process.ppid()].append(process)
                if process in self._members or _in_session(pid, session) or self._marker in process.environ():
                    found.append(process)
        for parent in found:  # grows as it is read
            # Windows keeps the pid of a dead parent on record, and a member may have that pid now.
            found += [c for c in children.pop(parent.pid, ()) if c.create_time() >= parent.create_time()]
        newcomers = set(found) - self._members
        self._members |= newcomers
        return newcomers


def _in_session(pid: int, session: int | None) -> bool:
    return sys.platform != "win32" and os.getsid(pid) == session


def _is_alive(process: psutil.Process) -> bool:
    try:
        # Linux calls a process a zombie once its first thread has ended, even while others run.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.Error:
        return False


def _apply(processes: Iterable[psutil.Process], *actions: Callable[[psutil.Process], None]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            for action in actions:
                action(process)
