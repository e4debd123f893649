"""Ctrl-C, other signals, forks and exit in the caller. conftest.py checks for survivors."""

import signal

import pytest


def test_ctrl_c_ends_the_tree_and_then_the_caller(run_caller):
    result = run_caller("""
        when_ready(press_ctrl_c)
        run_bounded(unruly(folder, "orphan_in_own_session"), timeout=50, grace=0.1)
    """)
    assert result.returncode == -signal.SIGINT
    assert result.stderr.endswith("KeyboardInterrupt\n")


@pytest.mark.parametrize("entry", ["blocking", "blocking_in_a_group", "awaiting"])
def test_the_first_ctrl_c_is_enough_under_asyncio_run(run_caller, entry):
    result = run_caller(f"""
        import asyncio
        command = unruly(folder, "orphan_in_own_session")

        async def blocking():
            run_bounded(command, timeout=50, grace=0.1)
            print("went on")

        async def blocking_in_a_group():
            async with asyncio.TaskGroup() as group:
                group.create_task(blocking())

        async def awaiting():
            await run_bounded_async(command, timeout=50, grace=0.1)
            print("went on")

        when_ready(press_ctrl_c)
        asyncio.run({entry}())
    """)
    assert (result.returncode, result.stdout) == (-signal.SIGINT, "")
    assert result.stderr.endswith("KeyboardInterrupt\n")


def test_a_second_ctrl_c_skips_the_grace(run_caller):
    result = run_caller("""
        heard = threading.Event()

        def on_interrupt(*_):
            heard.set()
            raise KeyboardInterrupt

        signal.signal(signal.SIGINT, on_interrupt)
        when_ready(lambda: (press_ctrl_c(), heard.wait(), press_ctrl_c()))
        run_bounded(unruly(folder, "ignores_term"), timeout=50, grace=3600)
    """)
    assert result.returncode == -signal.SIGINT


@pytest.mark.parametrize("limits", ["None", "Limits(open_files=64)"])
def test_ctrl_c_at_any_point_leaves_nothing(run_caller, limits):
    result = run_caller(f"""
        import random
        signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
        us = psutil.Process()
        descriptors = us.num_fds()
        for attempt in range(40):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-6, 0.002))
                run_bounded(["sleep", "60"], timeout=50, input=b"x", grace=0, limits={limits})
            except KeyboardInterrupt:
                assert (us.children(), us.num_fds()) == ([], descriptors)
                print("interrupted")
    """)
    assert (result.stdout, result.stderr) == ("interrupted\n" * 40, "")


def test_ctrl_c_between_fork_and_its_result_leaves_nothing(run_caller):
    result = run_caller("""
        def interrupt_after_fork(frame, event, function):
            if event == "c_return" and function.__name__ == "fork_exec":
                press_ctrl_c()

        sys.setprofile(interrupt_after_fork)
        try:
            run_bounded(unruly(folder, "settle"), timeout=50, grace=0)
        except KeyboardInterrupt:
            print(psutil.Process().children(), signal.getsignal(signal.SIGINT) is signal.default_int_handler)
    """)
    assert (result.stdout, result.stderr) == ("[] True\n", "")


def test_a_term_handler_that_exits_ends_the_tree(run_caller):
    result = run_caller("""
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
        when_ready(lambda: os.kill(os.getpid(), signal.SIGTERM))
        run_bounded(unruly(folder, "orphan"), timeout=50, grace=0.1)
    """)
    assert (result.returncode, result.stderr) == (143, "")


def test_a_handler_that_does_not_raise_lets_the_child_finish(run_caller):
    result = run_caller("""
        signal.signal(signal.SIGINT, lambda *_: (folder / "heard").touch())
        when_ready(press_ctrl_c)
        script = ": >ready; until [ -e heard ]; do sleep 0.02; done"
        print(run_bounded(["sh", "-c", script], timeout=30).returncode)
    """)
    assert (result.stdout, result.stderr) == ("0\n", "")


def test_exit_stops_every_call_in_flight(run_caller):
    result = run_caller("""
        for behaviour in "ignores_term", "orphan_in_own_session", "own_session":
            options = {"timeout": 50, "grace": 0.1}
            call = threading.Thread(target=run_bounded, args=[unruly(folder, behaviour)], kwargs=options)
            call.daemon = True
            call.start()
            wait_until((folder / "ready").exists)
            (folder / "ready").unlink()
        sys.exit(3)
    """)
    assert (result.returncode, result.stderr) == (3, "")


def test_a_daemon_thread_starts_nothing_new_after_exit_began(run_caller):
    result = run_caller("""
        def retry_for_ever():
            while True:
                run_bounded(unruly(folder, "settle"), timeout=50, grace=0)

        threading.Thread(target=retry_for_ever, daemon=True).start()
        wait_until((folder / "ready").exists)
    """)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_later_exit_handler_can_still_run_a_child(tmp_path, run_script):
    (tmp_path / "late.py").write_text(
        "import atexit\n"
        "atexit.register(lambda: print(run_bounded(['echo', 'bye'], timeout=30).stdout))\n"
        "from spawnlint.runtime import run_bounded\n"
    )
    assert run_script("late.py").stdout == "b'bye\\n'\n"


def test_a_forked_copy_of_the_caller_neither_stops_nor_waits_for_its_calls(run_caller):
    result = run_caller("""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)  # about fork with threads
        command = ["sh", "-c", ": >ready; until [ -e finish ]; do sleep 0.02; done"]
        call = threading.Thread(target=lambda: print(run_bounded(command, timeout=30).returncode))
        call.start()
        wait_until((folder / "ready").exists)
        if not (copy := os.fork()):
            sys.exit(run_bounded(["sh", "-c", "exit 4"], timeout=30).returncode)
        print(os.waitstatus_to_exitcode(os.waitpid(copy, 0)[1]))
        (folder / "finish").touch()
    """)
    assert (result.stdout, result.stderr) == ("4\n0\n", "")


def test_a_copy_forked_during_a_launch_does_not_hold_the_childs_pipes(run_caller):
    result = run_caller("""
        import multiprocessing, warnings
        warnings.simplefilter("ignore", DeprecationWarning)  # about fork with threads
        copy = multiprocessing.get_context("fork").Process(target=time.sleep, args=[20])
        forker = threading.Thread(target=copy.start)

        def fork_in_mid_launch(event, _):
            if event == "subprocess.Popen":  # the pipes exist by now
                forker.start()
                forker.join(0.2)

        sys.addaudithook(fork_in_mid_launch)
        print("truncated:", run_bounded(["true"], timeout=30).truncated)
        forker.join()
        copy.kill()
        copy.join()
    """)
    assert (result.stdout, result.stderr) == ("truncated: False\n", "")
