"""Arguments, input, output, limits and bad requests."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import nullcontext

import pytest
from runtime.children import python

from spawnlint.runtime import Limits, RunCancelled, _supervise, run_bounded

with_and_without_limits = pytest.mark.parametrize(
    "limits", [None, Limits(open_files=64)], ids=["plain", "limits"]
)


def test_reports_status_and_both_streams():
    result = run_bounded(["sh", "-c", "echo out; echo err >&2; exit 3"], timeout=30)
    assert (result.returncode, result.stdout, result.stderr) == (3, b"out\n", b"err\n")
    assert (result.timed_out, result.cancelled, result.truncated) == (False, False, False)


@with_and_without_limits
def test_arguments_arrive_unchanged(limits):
    arguments = ["a b", "'", '"', "one\ntwo", "", "$(exit 1); *", "-I", "é\udcff"]
    command = python("import json, sys; print(json.dumps(sys.argv[1:]))", *arguments)
    assert json.loads(run_bounded(command, timeout=30, limits=limits).stdout) == arguments


@with_and_without_limits
def test_the_environment_is_the_one_given_plus_a_marker(limits):
    lines = run_bounded(["env"], timeout=30, env={"A": "b c"}, limits=limits, text=True).stdout.splitlines()
    assert [line for line in lines if not line.startswith("SPAWNLINT_CALL_")] == ["A=b c"]


@with_and_without_limits
def test_cwd_and_the_inherited_environment(tmp_path, monkeypatch, limits):
    monkeypatch.setenv("GREETING", "hello")
    result = run_bounded(["sh", "-c", "pwd -P; echo $GREETING"], timeout=30, cwd=tmp_path, limits=limits)
    assert result.stdout.decode().splitlines() == [str(tmp_path.resolve()), "hello"]


@with_and_without_limits
def test_the_child_gets_default_sigpipe_and_no_stray_descriptor(limits):
    assert run_bounded(["sh", "-c", "kill -PIPE $$"], timeout=30, limits=limits).returncode == -signal.SIGPIPE
    code = "import os; print([n for n in range(64) if os.path.exists(f'/dev/fd/{n}')])"
    assert run_bounded(python(code), timeout=30, input=b"", limits=limits).stdout == b"[0, 1, 2]\n"


@with_and_without_limits
def test_a_failed_launch_raises_as_subprocess_does(tmp_path, limits):
    with pytest.raises(FileNotFoundError, match="no-such-program"):
        run_bounded(["no-such-program"], timeout=30, input=b"x", limits=limits)
    with pytest.raises(FileNotFoundError, match="no-such-folder"):
        run_bounded(["true"], timeout=30, cwd=tmp_path / "no-such-folder", limits=limits)
    with pytest.raises(PermissionError):
        run_bounded([tmp_path], timeout=30, limits=limits)
    with pytest.raises(ValueError, match="null byte"):
        run_bounded(["echo", "a\0b"], timeout=30, limits=limits)


@with_and_without_limits
def test_input_is_a_regular_file(limits):
    data = os.urandom(1 << 20)
    result = run_bounded(["sh", "-c", "test -f /dev/stdin && cat"], timeout=30, input=data, limits=limits)
    assert result.stdout == data


def test_without_input_stdin_is_empty(run_caller):
    assert run_caller("print(run_bounded(['cat'], timeout=30).stdout)", input="not yours").stdout == "b''\n"


def test_input_goes_through_a_pipe_where_no_file_can_be_had(monkeypatch):
    monkeypatch.setattr(_supervise, "input_file", lambda data: nullcontext())
    data = os.urandom(1 << 20)
    assert run_bounded(["sh", "-c", "test -p /dev/stdin && cat"], timeout=30, input=data).stdout == data
    assert run_bounded(["true"], timeout=30, input=data).returncode == 0
    assert run_bounded(["sleep", "60"], timeout=0.1, input=data).timed_out


@pytest.mark.parametrize("data", [None, b"", b"x" * (1 << 20)], ids=["none", "empty", "large"])
def test_input_pipe_gives_a_real_pipe(data):
    result = run_bounded(["sh", "-c", "test -p /dev/stdin && cat"], timeout=30, input=data, input_pipe=True)
    assert (result.returncode, result.stdout) == (0, data or b"")


def test_an_unread_input_pipe_does_not_kill_a_caller_with_default_sigpipe(run_caller):
    result = run_caller("""
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        print(run_bounded(["true"], timeout=30, input=bytes(1 << 20), input_pipe=True).returncode)
    """)
    assert (result.returncode, result.stdout) == (0, "0\n")


def test_check_raises_what_subprocess_does():
    assert run_bounded(["echo", "fine"], timeout=None, check=True).stdout == b"fine\n"
    command = ["sh", "-c", "echo out; echo err >&2; exit 3"]
    with pytest.raises(subprocess.CalledProcessError) as ours:
        run_bounded(command, timeout=None, check=True, text=True)
    with pytest.raises(subprocess.CalledProcessError) as theirs:
        subprocess.run(command, check=True, text=True, capture_output=True)
    assert vars(ours.value) == vars(theirs.value)
    with pytest.raises(subprocess.TimeoutExpired, match=r"after 0\.05 seconds"):
        run_bounded(["sleep", "60"], timeout=0.05, check=True)


def test_check_raises_for_a_cancelled_call():
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(RunCancelled):
        run_bounded(["true"], timeout=None, check=True, cancel=cancel)


@with_and_without_limits
def test_output_can_be_inherited(capfd, limits):
    command = ["sh", "-c", "echo out; echo err >&2"]
    result = run_bounded(command, timeout=30, stdout=None, stderr=None, limits=limits)
    assert (result.returncode, result.stdout, result.stderr) == (0, None, None)
    assert capfd.readouterr() == ("out\n", "err\n")
    assert run_bounded(["sleep", "60"], timeout=0.05, stdout=None, stderr=None, limits=limits).timed_out


def test_output_can_be_merged_dropped_or_sent_to_a_file(tmp_path):
    command = ["sh", "-c", "echo out; echo err >&2"]
    assert run_bounded(command, timeout=30, stderr=subprocess.STDOUT).stdout == b"out\nerr\n"
    with open(tmp_path / "log", "wb") as log:
        run_bounded(command, timeout=30, stdout=subprocess.DEVNULL, stderr=log)
    assert (tmp_path / "log").read_text() == "err\n"


def test_a_listener_hears_whole_characters_while_the_child_runs(tmp_path):
    heard, errors = [], []

    def listen(text):
        heard.append(text)
        (tmp_path / "heard").touch()

    script = r"printf 'a\303'; until [ -e heard ]; do sleep 0.01; done; printf '\251\r'; printf oops >&2"
    options = {"cwd": tmp_path, "encoding": "utf-8", "max_output": 1}
    result = run_bounded(
        ["sh", "-c", script], timeout=30, on_stdout=listen, on_stderr=errors.append, **options
    )
    assert (heard, errors) == (["a", "é", "\n"], ["oops"])
    assert (result.returncode, result.stdout, result.truncated) == (0, "a", True)


def test_a_listener_that_raises_stops_the_child():
    with pytest.raises(ZeroDivisionError):
        run_bounded(["yes"], timeout=None, on_stdout=lambda _: 1 / 0)


def test_keep_tail_keeps_the_end():
    data = os.urandom(1 << 20)
    result = run_bounded(["cat"], timeout=30, input=data, max_output=100_000, keep_tail=True)
    assert (result.stdout, result.truncated) == (data[-100_000:], True)
    result = run_bounded(["cat"], timeout=30, input=b"abc", max_output=3, keep_tail=True)
    assert (result.stdout, result.truncated) == (b"abc", False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "shift_jis"])
@pytest.mark.parametrize("size", [7, 8, 9])
def test_a_tail_starts_at_a_character(encoding, size):
    text = "日本語" * 9
    tail = run_bounded(
        ["cat"], timeout=30, input=text, encoding=encoding, max_output=size, keep_tail=True
    ).stdout
    assert text.endswith(tail)
    assert 3 <= len(tail) <= 5


def test_output_can_be_unbounded():
    result = run_bounded(["head", "-c", "17000000", "/dev/zero"], timeout=30, max_output=None)
    assert (len(result.stdout), result.truncated) == (17_000_000, False)


def test_text_mode_encodes_decodes_and_translates_line_ends():
    assert run_bounded(["cat"], timeout=30, input="a\r\nb\rc\n", text=True).stdout == "a\nb\nc\n"
    assert run_bounded(["wc", "-c"], timeout=30, input="é", encoding="latin-1").stdout.strip() == "1"
    assert run_bounded(["printf", r"\377"], timeout=30, encoding="utf-8", errors="replace").stdout == "\ufffd"
    with pytest.raises(UnicodeDecodeError):
        run_bounded(["printf", r"\303"], timeout=30, encoding="utf-8")


def test_a_cut_within_a_character_is_not_an_error():
    result = run_bounded(["cat"], timeout=30, input="éé", encoding="utf-8", max_output=3)
    assert (result.stdout, result.truncated) == ("é", True)


@pytest.mark.parametrize(("bound", "kept", "truncated"), [(4, b"abcd", False), (3, b"abc", True)])
def test_each_stream_has_its_own_bound(bound, kept, truncated):
    result = run_bounded(["sh", "-c", "printf ab; printf abcd >&2"], timeout=30, max_output=bound)
    assert (result.stdout, result.stderr, result.truncated) == (b"ab", kept, truncated)


@pytest.mark.parametrize("keep_tail", [False, True])
def test_a_gigabyte_of_output_takes_bounded_memory(run_caller, keep_tail):
    result = run_caller(f"""
        import tracemalloc
        tracemalloc.start()
        command = ["dd", "if=/dev/zero", "bs=1048576", "count=1024"]
        result = run_bounded(command, timeout=50, max_output=1 << 20, keep_tail={keep_tail})
        print(result.returncode, len(result.stdout), result.truncated, tracemalloc.get_traced_memory()[1])
    """)
    *outcome, peak = result.stdout.split()
    assert outcome == ["0", str(1 << 20), "True"]
    assert int(peak) < 4 << 20


@pytest.mark.parametrize(
    ("field", "name", "value"),
    [
        ("open_files", "RLIMIT_NOFILE", 33),
        ("cpu_seconds", "RLIMIT_CPU", 44),
        ("file_size", "RLIMIT_FSIZE", 55),
        ("address_space", "RLIMIT_AS", 1 << 40),
    ],
)
def test_a_limit_is_in_force_and_cannot_be_raised(field, name, value):
    command = python(f"import resource; print(*resource.getrlimit(resource.{name}))")
    result = run_bounded(command, timeout=30, limits=Limits(**{field: value}), text=True)
    assert result.stdout == f"{value} {value}\n"


@pytest.mark.skipif(sys.platform != "linux", reason="relies on the Linux dynamic loader")
def test_a_limit_binds_before_the_programs_first_instruction():
    result = run_bounded(["true"], timeout=30, limits=Limits(open_files=3))
    assert result.returncode == 127
    assert b"shared librar" in result.stderr


def test_a_limit_never_loosens_the_callers_own(run_caller):
    result = run_caller("""
        import resource
        resource.setrlimit(resource.RLIMIT_NOFILE, (50, 50))
        print(run_bounded(["sh", "-c", "ulimit -n"], timeout=30, limits=Limits(open_files=500)).stdout)
    """)
    assert result.stdout == "b'50\\n'\n"


@pytest.mark.parametrize("value", ["0; rm -rf x", "5", 0, -1, 1.5, True, 1 << 64])
def test_a_bad_limit_is_refused(value):
    with pytest.raises(ValueError, match="open_files must be a positive integer"):
        Limits(open_files=value)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        *(({"timeout": bad}, ValueError, "timeout") for bad in (0, -1, "5", float("nan"), float("inf"))),
        ({"grace": -1}, ValueError, "grace"),
        ({"max_output": 0}, ValueError, "max_output"),
        ({"limits": {"open_files": 5}}, ValueError, "limits"),
        ({"stdout": print}, ValueError, "a callback goes in on_stdout"),
        ({"on_stderr": []}, ValueError, "on_stderr must be a function"),
        ({"on_stdout": print, "stdout": None}, ValueError, "leave out stdout"),
        ({"cancel": True}, ValueError, "cancel"),
        ({"args": "touch started"}, ValueError, "args"),
        ({"args": []}, ValueError, "args"),
        ({"input": "text"}, TypeError, "input must be bytes"),
        ({"input": b"bytes", "text": True}, TypeError, "input must be str"),
        ({"encoding": "utf-9"}, LookupError, "utf-9"),
        ({"errors": "shrug"}, LookupError, "shrug"),
    ],
)
def test_a_bad_request_raises_before_anything_starts(tmp_path, options, error, cause):
    with pytest.raises(error, match=cause):
        run_bounded(**{"args": ["touch", "started"], "timeout": 30, "cwd": tmp_path, **options})
    assert not (tmp_path / "started").exists()


def test_the_runtime_imports_no_part_of_the_linter(run_caller):
    result = run_caller(
        "print(*{name.split('.')[1] for name in sys.modules if name.startswith('spawnlint.')})"
    )
    assert result.stdout == "runtime\n"
