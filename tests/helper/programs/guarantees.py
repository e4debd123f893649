"""Usage: guarantees.py HELPER CHECK[:no-memfd], with TMPDIR naming an empty folder."""

import asyncio
import errno
import io
import os
import resource
import runpy
import signal
import stat
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from unittest import TestCase, mock

helper = SimpleNamespace(**runpy.run_path(sys.argv[1]))
raises = TestCase().assertRaises
TMP = tempfile.gettempdir()
MIB = 1 << 20
TRANSPORT = "if test -f /dev/stdin; then echo file; else echo stream; fi; cat"
REFUSED = OSError(errno.EPERM, "refused")


def shell(script, data=b"data", **options):
    return helper.run_with_input_file(script, shell=True, input=data, capture_output=True, **options)


def open_descriptors():
    return sorted(os.listdir("/dev/fd"))


@contextmanager
def leaving_nothing():
    before = open_descriptors()
    yield
    assert open_descriptors() == before
    assert os.listdir(TMP) == []


def after_each_write(action):
    class Watched(io.FileIO):
        def write(self, data):
            count = super().write(data[:3])  # Short, as a real write may be.
            action(self)
            return count

    return mock.patch("io.FileIO", Watched)


def ending_of(action):
    """The return code of a forked copy of this process that runs `action`."""
    pid = os.fork()
    if pid == 0:
        try:
            action()
        finally:
            os._exit(sys.exc_info()[0] is not None)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def transport():
    assert shell(TRANSPORT).stdout == b"file\ndata"
    assert shell(TRANSPORT, b"").stdout == b"file\n"
    assert shell(TRANSPORT, "text", text=True).stdout == "file\ntext"
    check_output = helper.with_input_file(subprocess.check_output)
    assert asyncio.run(asyncio.to_thread(check_output, TRANSPORT, shell=True, input=b"x")) == b"file\nx"
    held = helper.with_input_file(helper.partial(subprocess.check_output, input="x", text=True))
    assert held(TRANSPORT, shell=True) == "file\nx"


def modes():
    os.umask(0)
    folders = []
    rmdir = os.rmdir
    watched = mock.patch("os.rmdir", lambda path: (folders.append(os.stat(path).st_mode), rmdir(path)))
    with watched, helper.input_file(b"data") as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
    assert folders == ([] if hasattr(os, "memfd_create") else [stat.S_IFDIR | 0o700])


def read_only():
    assert shell("echo x >&0").returncode != 0


def removed_before_write():
    seen = []
    with after_each_write(lambda file: seen.append((os.fstat(file.fileno()).st_nlink, os.listdir(TMP)))):
        assert shell("cat").stdout == b"data"
    assert seen == [(0, [])] * 2


def throws_leave_nothing():
    failures = [
        (subprocess.CalledProcessError, lambda: shell("exit 1", check=True)),
        (subprocess.TimeoutExpired, lambda: shell("exec sleep 9", timeout=0.02)),
        (FileNotFoundError, lambda: shell("cat", cwd="/no/such/folder")),
        (TypeError, lambda: shell("cat", no_such_option=1)),
    ]
    for expected, action in failures:
        with leaving_nothing():
            try:
                action()
            except expected as error:
                kept = error  # Its frames keep any file from being closed by the collector.
        assert isinstance(kept, expected)
    interrupt = mock.Mock(side_effect=KeyboardInterrupt)
    with leaving_nothing(), raises(KeyboardInterrupt), after_each_write(interrupt):
        shell("cat")


def fallback():
    def falls_back():
        with leaving_nothing():
            assert shell(TRANSPORT).stdout == b"stream\ndata"

    def with_full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2, 2))
        falls_back()

    assert ending_of(with_full_disk) == 0
    with mock.patch("os.memfd_create", side_effect=REFUSED, create=True):
        assert shell(TRANSPORT).stdout == b"file\ndata"
        with mock.patch("tempfile.tempdir", "/no/such/folder"):
            falls_back()
        before = open_descriptors()
        for name in ("unlink", "rmdir"):

            def only_while_closed(path, remove=getattr(os, name)):  # noqa: B008
                if open_descriptors() != before:
                    raise REFUSED
                remove(path)

            with mock.patch(f"os.{name}", only_while_closed):
                falls_back()


def few_descriptors():
    def works(run, free):
        held = []
        with suppress(OSError):
            while True:
                held.append(os.open(os.devnull, os.O_RDONLY))
        try:
            for _ in range(free):
                os.close(held.pop())
            return run('test "$(cat)" = data', shell=True, input=b"data").returncode == 0
        except OSError as error:
            assert error.errno == errno.EMFILE
            return False
        finally:
            for fd in held:
                os.close(fd)

    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
    for free in (1, 2, 3, 4):
        with leaving_nothing():
            wrapped = works(helper.run_with_input_file, free)
        assert wrapped >= (ending_of(lambda free=free: works(subprocess.run, free) or sys.exit(1)) == 0)
    assert wrapped


def signals():
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):

        def during_write(number=number):
            with after_each_write(lambda file: os.kill(os.getpid(), number)):
                shell("cat")

        def during_run(number=number):
            shell(f"kill -{int(number)} $PPID")

        for action in (during_write, during_run):
            with leaving_nothing():
                assert ending_of(action) == -number


def default_sigpipe():
    def feeding_nobody(run):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        run(["true"], input=bytes(8 * MIB))

    assert ending_of(lambda: feeding_nobody(subprocess.run)) == -signal.SIGPIPE
    assert ending_of(lambda: feeding_nobody(helper.run_with_input_file)) == 0


def unread_bytes():
    data = bytes(8 * MIB)
    assert shell("exit 3", data).stdin_unread_bytes == 8 * MIB
    assert shell("dd bs=1000 count=1 of=/dev/null", data).stdin_unread_bytes == 8 * MIB - 1000
    assert shell("cat >/dev/null", data).stdin_unread_bytes == 0


def assert_input_consumed():
    helper.assert_input_consumed(shell("cat"))
    helper.assert_input_consumed(shell("exit 3"))
    helper.assert_input_consumed(subprocess.run(["true"]))
    for script in ("exit 0", "kill -KILL $$"):
        with raises(AssertionError):
            helper.assert_input_consumed(shell(script))


def doubles():
    class Frozen(subprocess.CompletedProcess):
        def __setattr__(self, name, value):
            raise AttributeError(name)

    def reading(args, stdin):
        with stdin:
            return subprocess.CompletedProcess(args, 0, stdin.read())

    with mock.patch("subprocess.run", reading):
        assert helper.run_with_input_file(["a"], input=b"x").stdout == b"x"
    for result in (Frozen.__new__(Frozen), SimpleNamespace(), b"x", None):
        assert helper.with_input_file(mock.Mock(return_value=result))(["a"], input=b"x") is result
        assert not hasattr(result, "stdin_unread_bytes")
    for options in ({}, {"input": None}, {"input": "text"}, {"input": b"x", "stdin": 0}):
        double = mock.Mock()
        helper.with_input_file(double)(["a"], **options)
        double.assert_called_once_with(["a"], **options)


check, _, variant = sys.argv[2].partition(":")
if variant == "no-memfd":
    vars(os).pop("memfd_create", None)
globals()[check]()
print("ok")
