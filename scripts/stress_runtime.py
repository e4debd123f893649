"""Run the racy cases of `run_bounded` many times at once, and fail if anything is left or wrongly hit."""

import argparse
import random
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from spawnlint.runtime import Limits, run_bounded

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from runtime.children import HARD_TO_STOP, WhenReady, kill_survivors, unruly  # type: ignore

BEHAVIOURS = [*HARD_TO_STOP, "holds_the_pipe"]


def run_case(number: int) -> list[str]:
    """Stop one child, at its worst or at a random point on its way there, and return what went wrong."""
    chance = random.Random(number)
    behaviour = BEHAVIOURS[number % len(BEHAVIOURS)]
    at_its_worst = chance.random() < 0.5
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        result = run_bounded(
            unruly(folder, behaviour),
            timeout=30 if at_its_worst else chance.uniform(0.001, 0.15),
            cancel=WhenReady(folder) if at_its_worst else None,
            grace=chance.choice([0, 0.02, 0.2]),
            limits=chance.choice([None, Limits(open_files=64)]),
        )
        survivors = kill_survivors(folder)
    checks = {
        f"{len(survivors)} survivors": bool(survivors),
        "the child was not reaped": result.returncode is None,
        "the child never became ready": at_its_worst and result.timed_out,
        "the call was not cut short": not (result.timed_out or result.cancelled or result.truncated),
        f"the call took {result.duration:.0f} s": result.duration > 15,
        f"the child complained: {result.stderr!r}": bool(result.stderr),
        "a bystander was signalled": bystander.returncode != 0,
    }
    return [f"run {number}, {behaviour}: {problem}" for problem, failed in checks.items() if failed]


def held_resources() -> dict[str, int]:
    us = psutil.Process()
    return {"children": len(us.children()), "threads": threading.active_count(), "descriptors": us.num_fds()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="default: 500")
    parser.add_argument("--jobs", type=int, default=8, help="runs at a time (default: 8)")
    options = parser.parse_args()
    if options.runs < 1 or options.jobs < 1:
        parser.error("--runs and --jobs must be positive")

    before = held_resources()
    with ThreadPoolExecutor(options.jobs) as pool:
        failures = [failure for found in pool.map(run_case, range(options.runs)) for failure in found]
    if (after := held_resources()) != before:
        failures.append(f"held {before} before and {after} after")
    print(*failures, f"{options.runs} runs, {options.jobs} at a time: {len(failures)} failures", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
