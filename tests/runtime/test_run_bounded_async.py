"""What asyncio adds to `run_bounded`. conftest.py checks for survivors."""

import asyncio
import inspect
import subprocess
import threading

import psutil
import pytest
from runtime.children import kill_survivors, unruly

from spawnlint.runtime import run_bounded, run_bounded_async


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


def test_it_takes_the_options_of_run_bounded():
    assert inspect.signature(run_bounded_async) == inspect.signature(run_bounded)


def test_results_and_errors_are_those_of_run_bounded():
    result = asyncio.run(run_bounded_async(["sh", "-c", "cat; exit 3"], timeout=None, input="hi", text=True))
    assert (result.returncode, result.stdout) == (3, "hi")
    with pytest.raises(subprocess.TimeoutExpired):
        asyncio.run(run_bounded_async(["sleep", "60"], timeout=0.05, check=True))
    with pytest.raises(FileNotFoundError):
        asyncio.run(run_bounded_async(["no-such-program"], timeout=30))


def test_more_calls_than_an_executor_has_threads_run_at_once(tmp_path):
    async def main():
        script = ': >"$0"; exec sleep 60'
        cancel = asyncio.Event()
        options = {"timeout": None, "cwd": tmp_path, "cancel": cancel}
        calls = asyncio.gather(
            *(run_bounded_async(["sh", "-c", script, str(n)], **options) for n in range(33))
        )
        await until(lambda: len(list(tmp_path.iterdir())) == 33)
        cancel.set()
        return await calls

    assert all(result.cancelled for result in asyncio.run(main()))


@pytest.mark.parametrize("behaviour", ["ignores_term", "orphan_in_own_session", "keeps_forking"])
def test_the_tree_is_gone_before_a_cancelled_task_ends(tmp_path, behaviour):
    async def main():
        task = asyncio.create_task(run_bounded_async(unruly(tmp_path, behaviour), timeout=None, grace=0.1))
        await until((tmp_path / "ready").exists)
        task.cancel()
        await asyncio.wait([task])
        return task.cancelled(), kill_survivors(tmp_path)

    assert asyncio.run(main()) == (True, [])


def test_a_second_cancellation_skips_the_grace(tmp_path):
    async def main():
        task = asyncio.create_task(
            run_bounded_async(unruly(tmp_path, "ignores_term"), timeout=None, grace=50)
        )
        await until((tmp_path / "ready").exists)
        for _ in range(2):
            task.cancel()
            await asyncio.sleep(0)
        await until(task.done)
        return task.cancelled(), kill_survivors(tmp_path)

    assert asyncio.run(main()) == (True, [])


def test_listeners_run_in_the_calling_task_and_hear_everything():
    heard, threads = [], set()

    async def on_stdout(piece):
        await asyncio.sleep(0)
        heard.append(piece)

    def on_stderr(_):
        threads.add(threading.current_thread())

    command = ["sh", "-c", "seq 200000; echo done >&2"]
    result = asyncio.run(run_bounded_async(command, timeout=30, on_stdout=on_stdout, on_stderr=on_stderr))
    assert b"".join(heard) == result.stdout
    assert result.stdout.endswith(b"\n200000\n")
    assert threads == {threading.current_thread()}


def test_a_stuck_listener_holds_the_child_back_but_not_the_timeout():
    sizes, others = [], set(psutil.Process().children())  # an earlier test may leave a resource tracker

    async def on_stdout(piece):
        sizes.append(len(piece))
        await until(lambda: set(psutil.Process().children()) <= others)

    result = asyncio.run(run_bounded_async(["yes"], timeout=0.5, on_stdout=on_stdout, max_output=1))
    assert result.timed_out
    assert sum(sizes) < 16 << 20


def test_a_listener_that_raises_stops_the_child():
    with pytest.raises(ZeroDivisionError):
        asyncio.run(run_bounded_async(["yes"], timeout=None, on_stdout=lambda _: 1 / 0))


def test_exit_stops_a_call_whose_loop_was_abandoned(run_caller):
    result = run_caller("""
        import asyncio
        loop = asyncio.new_event_loop()
        task = loop.create_task(run_bounded_async(unruly(folder, "orphan"), timeout=None, grace=0.1))
        when_ready(lambda: loop.call_soon_threadsafe(loop.stop))
        loop.run_forever()
        sys.exit(3)
    """)
    assert result.returncode == 3
