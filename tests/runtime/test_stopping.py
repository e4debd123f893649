"""Timeout and cancellation end the whole tree, and nothing else. conftest.py checks for survivors."""

import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest
from runtime.children import HARD_TO_STOP, WhenReady, python, unruly, wait_until

from spawnlint.runtime import Limits, run_bounded
from spawnlint.testing import run_script


@pytest.mark.parametrize("behaviour", HARD_TO_STOP)
def test_cancellation_ends_a_tree_that_resists(tmp_path, behaviour):
    result = run_bounded(unruly(tmp_path, behaviour), timeout=30, cancel=WhenReady(tmp_path), grace=0.15)
    assert (result.cancelled, result.timed_out, result.truncated, result.stderr) == (True, False, False, b"")
    assert result.returncode is not None


def test_a_daemon_is_found_under_limits_and_an_empty_environment(tmp_path):
    command = unruly(tmp_path, "orphan_in_own_session")
    limits = Limits(open_files=64)
    assert run_bounded(
        command, timeout=30, cancel=WhenReady(tmp_path), grace=0, env={}, limits=limits
    ).cancelled


def test_timeout_escalates_to_kill_after_the_grace(tmp_path):
    inherited = signal.signal(signal.SIGTERM, signal.SIG_IGN)  # so the child ignores TERM from its start
    try:
        result = run_bounded(unruly(tmp_path, "ignores_term"), timeout=0.2, grace=0.2)
    finally:
        signal.signal(signal.SIGTERM, inherited)
    assert (result.timed_out, result.cancelled, result.returncode) == (True, False, -signal.SIGKILL)
    assert result.duration >= 0.4


@pytest.mark.parametrize("script", ["sleep 60", "exec >&- 2>&-; sleep 60", "yes"])
def test_timeout_does_not_wait_out_the_grace_for_a_child_that_obeys(script):
    result = run_bounded(["sh", "-c", script], timeout=0.1, grace=3600, max_output=10)
    assert (result.timed_out, result.returncode) == (True, -signal.SIGTERM)


def test_a_child_that_exits_cleanly_on_term_has_not_succeeded(tmp_path):
    command = ["sh", "-c", "trap 'exit 0' TERM; : >ready; while :; do sleep 0.02; done"]
    result = run_bounded(command, timeout=30, cwd=tmp_path, cancel=WhenReady(tmp_path))
    assert (result.cancelled, result.returncode) == (True, -signal.SIGTERM)
    result = run_bounded(command, timeout=0.3, cwd=tmp_path)
    assert (result.timed_out, result.returncode) == (True, -signal.SIGTERM)


def test_output_is_drained_during_the_grace(tmp_path):
    command = unruly(tmp_path, "cleans_up_on_term")
    result = run_bounded(command, timeout=30, cancel=WhenReady(tmp_path), grace=30)
    assert (result.returncode, len(result.stdout)) == (7, 500_000)


def test_a_stopped_child_gets_to_handle_term():
    class WhenStopped(threading.Event):
        def is_set(self):
            return any(child.status() == psutil.STATUS_STOPPED for child in psutil.Process().children())

    command = ["sh", "-c", "trap 'exit 5' TERM; kill -STOP $$"]
    assert run_bounded(command, timeout=30, cancel=WhenStopped(), grace=30).returncode == 5


def test_a_descendant_that_holds_the_pipe_is_stopped_and_reported(tmp_path):
    result = run_bounded(unruly(tmp_path, "holds_the_pipe"), timeout=30, grace=0.1)
    assert (result.returncode, result.stdout) == (0, b"done\n")
    assert (result.truncated, result.timed_out) == (True, False)


def test_a_descendant_that_finishes_within_the_grace_is_heard():
    result = run_bounded(["sh", "-c", "(sleep 0.1; echo late) &"], timeout=30, grace=30)
    assert (result.stdout, result.truncated) == (b"late\n", False)


def test_a_child_that_finishes_may_leave_a_server_running():
    result = run_bounded(["sh", "-c", "sleep 60 >/dev/null 2>&1 & echo $!"], timeout=30)
    server = psutil.Process(int(result.stdout))
    status = server.status()
    server.kill()
    assert (status != psutil.STATUS_ZOMBIE, result.truncated) == (True, False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows such a process as a zombie")
def test_a_child_whose_first_thread_ended_is_still_running():
    code = """
import ctypes, os, threading, time
threading.Thread(target=lambda: (time.sleep(0.3), os.write(1, b"end"), os._exit(0))).start()
ctypes.CDLL(None).pthread_exit(0)
"""
    result = run_bounded(python(code), timeout=30, grace=0.05)
    assert (result.returncode, result.stdout) == (0, b"end")


def test_cancellation_before_the_start_starts_nothing(tmp_path):
    cancel = threading.Event()
    cancel.set()
    result = run_bounded([tmp_path / "would fail to launch"], timeout=30, cancel=cancel, text=True)
    assert (result.cancelled, result.returncode, result.stdout) == (True, None, "")


def test_an_exception_during_the_wait_ends_the_tree(tmp_path):
    class Broken(WhenReady):
        def is_set(self):
            return super().is_set() and 1 / 0

    with pytest.raises(ZeroDivisionError):
        run_bounded(unruly(tmp_path, "orphan_in_own_session"), timeout=30, cancel=Broken(tmp_path), grace=0)


def test_the_tree_of_a_nested_call_is_ended_too(tmp_path):
    inner = "import sys, spawnlint.runtime as runtime; runtime.run_bounded(sys.argv[1:], timeout=60)"
    command = [sys.executable, "-c", inner, *unruly(tmp_path, "orphan_in_own_session")]
    assert run_bounded(command, timeout=30, cancel=WhenReady(tmp_path), grace=0.1).cancelled


def test_other_children_and_other_calls_are_left_alone(tmp_path):
    results = []
    reader = ["sh", "-c", ": >started; until [ -e finish ]; do sleep 0.02; done"]
    other_call = threading.Thread(
        target=lambda: results.append(run_bounded(reader, timeout=30, cwd=tmp_path))
    )
    other_call.start()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        wait_until((tmp_path / "started").exists)
        run_bounded(unruly(tmp_path, "orphan"), timeout=30, cancel=WhenReady(tmp_path), grace=0)
    (tmp_path / "finish").touch()
    other_call.join()
    assert (bystander.returncode, results[0].returncode) == (0, 0)


def test_ignored_sigchld_does_not_hide_the_tree(run_caller):
    result = run_caller("""
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        print(run_bounded(unruly(folder, "holds_the_pipe"), timeout=30, grace=0.1).truncated)
    """)
    assert (result.stdout, result.stderr) == ("True\n", "")


def test_the_child_is_killed_even_with_no_descriptor_free(run_caller):
    result = run_caller("""
        import resource
        inherited = resource.getrlimit(resource.RLIMIT_NOFILE)

        class UsesUpDescriptors(WhenReady):
            def is_set(self):
                if super().is_set():
                    resource.setrlimit(resource.RLIMIT_NOFILE, (3, inherited[1]))
                    return True

        try:
            run_bounded(unruly(folder, "ignores_term"), timeout=30, cancel=UsesUpDescriptors(folder), grace=0)
        except OSError:
            pass
        resource.setrlimit(resource.RLIMIT_NOFILE, inherited)
        print(psutil.Process().children())
    """)
    assert (result.stdout, result.stderr) == ("[]\n", "")


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="changes its user id")
def test_a_child_that_may_not_be_signalled_does_not_hold_up_the_call(run_caller):
    result = run_caller("""
        class DropsPrivileges(WhenReady):
            def is_set(self):
                if super().is_set():
                    os.setresuid(65534, 65534, 0)
                    return True

        result = run_bounded(unruly(folder, "settle"), timeout=30, cancel=DropsPrivileges(folder), grace=0)
        os.setresuid(0, 0, 0)
        print(result.returncode, result.truncated)
        [child] = psutil.Process().children()
        child.kill()
        child.wait()
    """)
    assert (result.stdout, result.stderr) == ("None True\n", "")


@pytest.fixture
def as_process_one():
    """An interpreter that is process 1 of a private pid namespace, where a test can choose the next pid."""
    unshare = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"]
    if run_script(*unshare, "sh", "-c", "echo 9 >/proc/sys/kernel/ns_last_pid").returncode != 0:
        pytest.skip("cannot create a pid namespace")
    return [*unshare, sys.executable]


def test_orphans_are_reaped_when_the_caller_is_process_one(run_caller, as_process_one):
    code = """
        run_bounded(unruly(folder, "orphan_in_own_session"), timeout=30, cancel=WhenReady(folder), grace=0)
        print(psutil.pids())
    """
    result = run_caller(code, interpreter=as_process_one)
    assert (result.stdout, result.stderr) == ("[1]\n", "")


def test_strangers_that_reuse_the_pids_of_dead_members_are_left_alone(run_caller, as_process_one):
    code = """
        strangers = []

        def take_over_pids():
            pids = [int(pid) for pid in (folder / "pids").read_text().split()]
            wait_until(lambda: not any(map(psutil.pid_exists, pids)))
            time.sleep(0.05)  # start times have a resolution of 0.01 s
            for pid in pids:
                Path("/proc/sys/kernel/ns_last_pid").write_text(str(pid - 1))
                strangers.append(subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True))
            print("same pids:", [stranger.pid for stranger in strangers] == pids)
            press_ctrl_c()  # two signals, to end the grace
            os.kill(os.getpid(), signal.SIGTERM)

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        when_ready(take_over_pids)
        members = "for _ in $(seq 20); do sleep 60 & echo $! >>pids; done"
        command = ["sh", "-c", members + "; trap '' TERM; : >ready; wait; exec sleep 60"]
        try:
            run_bounded(command, timeout=30, cancel=WhenReady(folder), grace=30)
        except KeyboardInterrupt:
            for stranger in strangers:
                stranger.communicate()
            print("statuses:", {stranger.returncode for stranger in strangers})
    """
    result = run_caller(code, interpreter=as_process_one)
    assert (result.stdout, result.stderr) == ("same pids: True\nstatuses: {0}\n", "")


def test_a_stranger_that_reuses_the_childs_pid_and_session_is_left_alone(run_caller, as_process_one):
    code = """
        class TakesOverPid(WhenReady):
            def is_set(self):
                global stranger
                if not super().is_set():
                    return False
                [child] = psutil.Process().children()
                child.kill()
                child.wait()  # behind the runner's back
                time.sleep(0.03)
                Path("/proc/sys/kernel/ns_last_pid").write_text(str(child.pid - 1))
                stranger = subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True)
                print("same pid:", stranger.pid == child.pid)
                return True

        run_bounded(unruly(folder, "settle"), timeout=30, cancel=TakesOverPid(folder), grace=0.1)
        print("running:", stranger.poll() is None)
        stranger.communicate()
    """
    result = run_caller(code, interpreter=as_process_one)
    assert (result.stdout, result.stderr) == ("same pid: True\nrunning: True\n", "")
