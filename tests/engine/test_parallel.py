import multiprocessing
import os
import signal
import subprocess
import sys

import psutil
import pytest
from support import ALL_CODES, FIXTURES, write_files

from spawnlint.check import scan
from spawnlint.check.files import check_file
from spawnlint.check.workers import run_batches
from spawnlint.settings import Settings


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
@pytest.mark.parametrize("threshold", [(2, 1000), (1000, 0)], ids=["many files", "slow files"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_find_the_same(monkeypatch, tmp_path, method, threshold):
    jobs = [(str(path), Settings(ALL_CODES)) for path in FIXTURES]
    write_files(tmp_path, {"pickle.py": "raise SystemExit('the checked folder was imported from')"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    monkeypatch.setattr(scan, "START_METHOD", method)
    monkeypatch.setattr(scan, "_WORKERS_PAY_FROM", {method: threshold})
    monkeypatch.setattr(scan, "_cores", lambda: 2)
    progress = []
    found = [finding for outcome in scan.scan(jobs, progress.append) for finding in outcome]
    assert sorted(found) == sorted(finding for job in jobs for finding in check_file(*job))
    assert sum(progress) == len(jobs)
    assert max(progress) > 1, "only workers take several files at a time"


def dies_on_sevens(numbers):
    if any(number % 100 == 7 for number in numbers):
        os.kill(os.getpid(), signal.SIGKILL)
    return numbers


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_dying_worker_costs_only_its_own_job(monkeypatch):
    monkeypatch.setenv("PYTHONSAFEPATH", "")  # so that it is put back
    batches = (list(range(start, start + 10)) for start in range(0, 300, 10))
    results = run_batches(dies_on_sevens, batches, 2, "fork", lambda _: None, lambda job: [-job])
    assert sorted(results, key=abs) == [-number if number % 100 == 7 else number for number in range(300)]


@pytest.mark.skipif(sys.platform != "linux" or scan._cores() < 2, reason="needs Linux and two cores")
@pytest.mark.parametrize(
    "send", [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGKILL)]
)
def test_workers_end_with_the_command(tmp_path, send):
    write_files(
        tmp_path, {f"{n}.py": "import subprocess\n" + "subprocess.run([])\n" * 300 for n in range(1600)}
    )
    command = [sys.executable, "-m", "spawnlint"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True) as child:
        while len(workers := psutil.Process(child.pid).children()) < 2:
            assert child.poll() is None
        send(child.pid)
        # The workers hold the pipe too, so its end shows that they have gone.
        try:
            assert child.communicate(timeout=20)[1] == b""
        finally:
            for worker in workers:
                if worker.is_running():
                    worker.kill()
