"""Start a child in its own session, marked, with its limits in force."""

import marshal
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from typing import Any

StrPath = str | os.PathLike[str]
Argument = StrPath | bytes

_EXEC_LIMITED = os.path.join(os.path.dirname(__file__), "_exec_limited.py")

# A copy of the caller forked in mid-launch would hold the child's pipe ends open for as long as it lives.
_no_fork = threading.RLock()


def _renew_lock() -> None:
    global _no_fork
    _no_fork = threading.RLock()


if sys.platform != "win32":
    os.register_at_fork(
        before=lambda: _no_fork.acquire(),
        after_in_parent=lambda: _no_fork.release(),
        after_in_child=_renew_lock,
    )


def new_marker() -> str:
    """The name of an environment variable that only one call's processes have.

    It is the name that is unique, so that the markers of nested calls add up.
    """
    return f"SPAWNLINT_CALL_{os.urandom(12).hex().upper()}"


def launch(
    argv: Sequence[Argument],
    *,
    env: Mapping[str, str] | None,
    marker: str,
    limits: dict[str, int],
    **popen_options: Any,
) -> subprocess.Popen[bytes]:
    """Return the running child, or raise what `Popen` would and leave nothing behind."""
    marked_env = {**(os.environ if env is None else env), marker: "1"}
    if not limits or sys.platform == "win32":
        return _start(argv, env=marked_env, **popen_options)

    request = _encode_request(argv, marked_env, limits)
    with _no_fork:
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                child = _start(
                    [sys.executable, "-I", "-S", _EXEC_LIMITED, str(theirs.fileno())],
                    env={**os.environ, marker: "1"},
                    pass_fds=[theirs.fileno()],
                    **popen_options,
                )
            except BaseException:
                ours.close()
                raise
    with ours:
        try:
            _await_exec(ours, request)
        except BaseException:
            with child:
                child.kill()
            raise
    return child


def _start(argv: Sequence[Argument], **options: Any) -> subprocess.Popen[bytes]:
    with _no_fork:
        return subprocess.Popen(argv, bufsize=0, start_new_session=True, **options)


def _encode_request(argv: Sequence[Argument], env: Mapping[str, str], limits: dict[str, int]) -> bytes:
    raw_argv = [os.fsencode(argument) for argument in argv]
    raw_env = {os.fsencode(name): os.fsencode(value) for name, value in env.items()}
    if any(b"\0" in text for text in (*raw_argv, *raw_env, *raw_env.values())):
        raise ValueError("embedded null byte")
    if any(b"=" in name for name in raw_env):
        raise ValueError("illegal environment variable name")
    return marshal.dumps((raw_argv, raw_env, limits))


def _await_exec(channel: socket.socket, request: bytes) -> None:
    channel.settimeout(None)  # socket.setdefaulttimeout is meant for the network
    channel.sendall(request)
    channel.shutdown(socket.SHUT_WR)
    with channel.makefile("rb") as reply:
        failure = reply.read()
    if failure:
        code, subject = marshal.loads(failure)
        raise OSError(code, os.strerror(code), subject)
