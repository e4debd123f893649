"""Find the processes that belong to a call, and stop them."""

import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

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
        # A psutil.Process knows its start time, which tells it from a later owner of its pid.
        self._members: set[psutil.Process] = set()

    @cached_property
    def _root(self) -> psutil.Process | None:
        """Looked up on first use, which a short call never reaches."""
        try:
            process = psutil.Process(self._child.pid)
            process.create_time()  # cached from here on, so that it can be asked after the exit
            return process if process.ppid() == os.getpid() else None
        except psutil.NoSuchProcess:  # reaped by the system, as when SIGCHLD is ignored
            return None

    def child_is_alive(self) -> bool:
        return self._root is not None and _is_alive(self._root)

    def stop(self, grace: float, pause: Callable[[float], object], hurried: Callable[[], bool]) -> None:
        """TERM, wait up to `grace`, KILL, reap. Waits by calling `pause`; `hurried` ends the grace early."""
        try:
            self._freeze()
            self._terminate()
            deadline = time.monotonic() + grace
            while time.monotonic() < deadline and not hurried() and (self._any_alive() or self._look()):
                pause(_POLL_INTERVAL)
            self._freeze()
            self._kill()
            self._reap()
        except BaseException:
            self._kill_without_looking()
            raise

    def _freeze(self) -> None:
        """Note every member. Ending one that still runs would cut the trail to a child it has just forked."""
        if sys.platform != "win32" and self._owns_session():
            self._signal_group(signal.SIGSTOP)  # atomic, so no forker outruns it
        _apply(self._members, psutil.Process.suspend)
        deadline = time.monotonic() + _KILL_PATIENCE
        while time.monotonic() < deadline and (newcomers := self._look()):
            _apply(newcomers, psutil.Process.suspend)

    def _terminate(self) -> None:
        # Children before parents: a stopped group that loses its parent is sent SIGHUP.
        youngest_first = sorted(self._members, key=lambda p: (p.create_time(), p.pid), reverse=True)
        _apply(youngest_first, psutil.Process.terminate)
        _apply(youngest_first, psutil.Process.resume)

    def _kill(self) -> None:
        if sys.platform != "win32" and self._owns_session():
            self._signal_group(signal.SIGKILL)
        deadline = time.monotonic() + _KILL_PATIENCE
        # The last look finds a process that was in the middle of exec, when it shows no environment.
        while time.monotonic() < deadline and (self._any_alive() or self._look()):
            _apply(self._members, psutil.Process.kill)
            time.sleep(_POLL_INTERVAL)

    def _kill_without_looking(self) -> None:
        """What is still possible when the process table cannot be read, as with no descriptor free."""
        if self._child.poll() is None:
            if sys.platform != "win32":
                self._signal_group(signal.SIGKILL)
            with suppress(PermissionError, subprocess.TimeoutExpired):
                self._child.kill()
                self._child.wait(_KILL_PATIENCE)
        with suppress(OSError):
            _apply(self._members, psutil.Process.kill)

    def _signal_group(self, number: int) -> None:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, number)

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
        found = [self._root] if self._root and self._owns_session() else []
        children = defaultdict(list)
        session = self._child.pid if self._owns_session() else None
        caller_started = psutil.Process().create_time()
        for pid in psutil.pids():
            with suppress(psutil.Error, ProcessLookupError, PermissionError):
                process = psutil.Process(pid)
                if process.create_time() < caller_started:
                    continue
                children[process.ppid()].append(process)
                if (
                    process in self._members
                    or _in_session(pid, session)
                    or _has_marker(process, self._marker)
                ):
                    found.append(process)
        for parent in found:  # grows as it is read
            # Windows keeps the pid of a dead parent on record, and a member may have that pid now.
            found += [c for c in children.pop(parent.pid, ()) if c.create_time() >= parent.create_time()]
        newcomers = set(found) - self._members
        self._members |= newcomers
        return newcomers


def _in_session(pid: int, session: int | None) -> bool:
    return sys.platform != "win32" and os.getsid(pid) == session


def _has_marker(process: psutil.Process, marker: str) -> bool:
    try:
        return marker in process.environ()
    except OSError:  # one unreadable stranger must not end the search
        return False


def _is_alive(process: psutil.Process) -> bool:
    try:
        # Linux calls a process a zombie once its first thread has ended, even while others run.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.Error:
        return False


def _apply(processes: Iterable[psutil.Process], action: Callable[[psutil.Process], None]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            # psutil's own check for a reused pid lapses once it has seen the process gone.
            if process.is_running():
                action(process)
