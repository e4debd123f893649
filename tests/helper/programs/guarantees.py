"""Usage: guarantees.py HELPER CHECK, with TMPDIR naming an empty folder."""

import errno
import os
import resource
import runpy
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from functools import partial, wraps
from types import SimpleNamespace
from unittest import TestCase, mock

helper = SimpleNamespace(**runpy.run_path(sys.argv[1]))
raises = TestCase().assertRaises
TMP = tempfile.gettempdir()
MIB = 1 << 20
TRANSPORT = "if test -f /dev/stdin; then echo file; else echo stream; fi; cat"
wrapped_run = helper.with_input_file(subprocess.run)


def shell(script, data=b"data", **options):
    run = helper.with_input_file(subprocess.run)
    return run(script, shell=True, input=data, capture_output=True, **options)


def open_descriptors():
    return sorted(os.listdir("/dev/fd"))


@contextmanager
def leaving_nothing():
    before = open_descriptors()
    yield
    assert open_descriptors() == before
    assert os.listdir(TMP) == []


def during_write(action):
    """Calls `action` with the writer, once the input is in it."""
    create = tempfile.TemporaryFile

    @contextmanager
    def watched(*args, **options):
        with create(*args, **options) as writer:
            yield writer
            action(writer)

    return mock.patch("tempfile.TemporaryFile", watched)


def ending_of(action):
    """The return code of a forked copy of this process that runs `action`."""
    pid = os.fork()
    if pid == 0:
        try:
            action()
        finally:
            os._exit(sys.exc_info()[0] is not None)
    status = os.waitpid(pid, 0)[1]
    return -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)


def transport():
    assert shell(TRANSPORT).stdout == b"file\ndata"
    assert shell(TRANSPORT, b"").stdout == b"file\n"
    assert shell(TRANSPORT, "text", text=True).stdout == "file\ntext"
    check_output = helper.with_input_file(subprocess.check_output)
    assert check_output(TRANSPORT, shell=True, input=b"x", stdin=None) == b"file\nx"
    held = helper.with_input_file(partial(subprocess.check_output, input="x", text=True))
    assert held(TRANSPORT, shell=True) == "file\nx"


def mode():
    os.umask(0)
    assert (
        shell(f'"{sys.executable}" -c "import os; print(oct(os.fstat(0).st_mode))"').stdout == b"0o100600\n"
    )


def read_only():
    assert shell("echo x >&0").returncode != 0


def removed_before_write():
    seen = []
    with during_write(lambda file: seen.append((os.fstat(file.fileno()).st_nlink, os.listdir(TMP)))):
        assert shell("cat").stdout == b"data"
    assert seen == [(0, [])]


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


def fallback():
    def falls_back():
        with leaving_nothing():
            assert shell(TRANSPORT).stdout == b"stream\ndata"

    def with_full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2, 2))
        falls_back()

    assert ending_of(with_full_disk) == 0
    with mock.patch("tempfile.tempdir", "/no/such/folder"):
        falls_back()
    # On Windows a temporary file's name is a path.
    with mock.patch("tempfile.TemporaryFile", tempfile.NamedTemporaryFile):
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
            wrapped = works(wrapped_run, free)
        assert wrapped >= (ending_of(lambda free=free: works(subprocess.run, free) or sys.exit(1)) == 0)
    assert wrapped


def signals():
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):

        def killed_in_write(number=number):
            with during_write(lambda file: os.kill(os.getpid(), number)):
                shell("cat")

        def during_run(number=number):
            shell(f"kill -{int(number)} $PPID")

        for action in (killed_in_write, during_run):
            with leaving_nothing():
                assert ending_of(action) == -number


def default_sigpipe():
    def feeding_nobody(run):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        run(["true"], input=bytes(8 * MIB))

    assert ending_of(lambda: feeding_nobody(subprocess.run)) == -signal.SIGPIPE
    assert ending_of(lambda: feeding_nobody(wrapped_run)) == 0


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


def input_file():
    with leaving_nothing(), helper.input_file(memoryview(b"data")) as file:
        assert (file.read(), file.writable(), os.fstat(file.fileno()).st_nlink) == (b"data", False, 0)
    with mock.patch("tempfile.tempdir", "/no/such/folder"), helper.input_file(b"data") as file:
        assert file is None


def ready_made():
    assert helper.run_with_input_file(TRANSPORT, shell=True, input=b"x", stdout=-1).stdout == b"file\nx"
    with mock.patch("subprocess.run") as double:
        assert helper.run_with_input_file(["a"], input=b"x") is double.return_value


def doubles():
    def send(name="run"):
        return helper.with_input_file(getattr(subprocess, name))(["true"], input=b"x", timeout=9)

    for how in ({}, {"autospec": True}, {"spec": True}, {"wraps": subprocess.run}):
        with mock.patch("subprocess.run", **how) as double:
            send()
        assert double.mock_calls == [mock.call(["true"], input=b"x", timeout=9)], how
    with mock.patch("subprocess.run") as double:
        send("check_output")
        helper.with_input_file(partial(double, input=b"y"))(["a"])
    assert double.call_args_list == [
        mock.call(["true"], stdout=subprocess.PIPE, timeout=9, check=True, input=b"x"),
        mock.call(["a"], input=b"y"),
    ]


def patched_popen():
    with mock.patch("subprocess.Popen") as popen:
        child = popen.return_value.__enter__.return_value
        child.communicate.return_value = None, None
        wrapped_run(["a"], input=b"x")
    popen.assert_called_once_with(["a"], stdin=subprocess.PIPE)
    child.communicate.assert_called_once_with(b"x", timeout=None)
    with mock.patch.object(subprocess.Popen, "communicate", return_value=(None, None)) as communicate:
        wrapped_run(["true"], input=b"x")
    communicate.assert_called_once_with(b"x", timeout=None)


def tracers():
    def traced(function):
        return wraps(function)(lambda *args, **options: function(*args, **options))

    class Traced(subprocess.Popen):
        pass

    for target, tracer in [
        ("subprocess.run", traced(subprocess.run)),
        ("subprocess.Popen", Traced),
        ("subprocess.Popen.__init__", traced(subprocess.Popen.__init__)),
    ]:
        with mock.patch(target, tracer):
            assert shell(TRANSPORT).stdout == b"stream\ndata", target
    with raises(TypeError):
        helper.with_input_file(subprocess.call)(["true"], input=b"x")


globals()[sys.argv[2]]()
print("ok")
