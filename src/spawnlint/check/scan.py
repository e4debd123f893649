"""Checking many files, on every core when that pays."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING

from spawnlint.check.files import Skipped, check_or_skip, unanalysed
from spawnlint.check.imports import Workspace

if TYPE_CHECKING:
    from spawnlint.model import Finding
    from spawnlint.project.walk import Job

# Forking is much the quickest, but is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_WORKERS_PAY_FROM = {"fork": (1000, 0.03), "spawn": (8000, 0.3)}  # files, or seconds of work
_LOOKAHEAD = 3000  # files


def scan(jobs: Iterable[Job], on_progress: Callable[[int], None]) -> list[Finding | Skipped]:
    """`on_progress` is told how many more files are done."""
    _workspace.cache_clear()
    cores = _cores()
    many_files, long_enough = _WORKERS_PAY_FROM[START_METHOD]
    jobs = iter(jobs)
    first = list(islice(jobs, many_files))
    if cores > 1 and len(first) == many_files:
        return _in_workers(chain(first, jobs), cores, on_progress)
    findings, started = [], time.monotonic()
    for done, job in enumerate(chain(first, jobs), 1):
        findings += check_batch([job])
        on_progress(1)
        elapsed, left = time.monotonic() - started, len(first) - done
        if cores > 1 and left > 1 and elapsed > long_enough and elapsed * left / done > 2 * long_enough:
            return findings + _in_workers(iter(first[done:]), cores, on_progress)
    return findings


@cache
def _workspace() -> Workspace:
    """One for each process, for as long as a scan lasts."""
    return Workspace()


def check_batch(jobs: list[Job]) -> list[Finding | Skipped]:
    findings: list[Finding | Skipped] = []
    for path, settings in jobs:
        outcome = check_or_skip(path, settings, _workspace())
        findings += [outcome] if isinstance(outcome, Skipped) else outcome
        # With the collector off, all that a file left is still young, and is freed in one cheap pass.
        if gc.get_count()[0] > 100:
            gc.collect(0)
    return findings


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _batches(jobs: Iterator[Job], cores: int) -> Iterator[list[Job]]:
    """Large ones while much is left, since each costs a round trip; small ones last, to end together."""
    waiting = list(islice(jobs, _LOOKAHEAD // 10))
    while waiting:
        size = max(len(waiting) // (3 * cores), min(len(waiting), 4))
        yield waiting[:size]
        del waiting[:size]
        waiting += islice(jobs, min(_LOOKAHEAD - len(waiting), 10 * size))


def _in_workers(
    jobs: Iterator[Job], cores: int, on_progress: Callable[[int], None]
) -> list[Finding | Skipped]:
    from spawnlint.check.workers import run_batches

    def on_crash(job: Job) -> list[Finding | Skipped]:
        return [*unanalysed(job[0], "the process that was checking this file died", job[1])]

    return run_batches(check_batch, _batches(jobs, cores), cores, START_METHOD, on_progress, on_crash)
