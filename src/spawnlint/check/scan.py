"""Checking many files: from the cache where it can tell, and on every core when that pays."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from spawnlint.check.cache import Cache

if TYPE_CHECKING:
    from spawnlint.check.outcome import Checked, Outcome
    from spawnlint.project.walk import Job

# Forking is much the quickest, but is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_WORKERS_PAY_FROM = {"fork": (1000, 0.04), "spawn": (8000, 0.3)}  # files, or seconds of work
_LOOKAHEAD = 3000  # files


def scan(
    jobs: Iterable[Job], on_progress: Callable[[int], None], cache: Cache | None = None
) -> list[Outcome]:
    """The outcomes other than that of a clean file. `on_progress` is told how many more files are done."""
    cache, outcomes = cache or Cache(None), list["Outcome"]()
    settings_by_path = {}

    def uncached() -> Iterator[Job]:
        hits = 0
        for job in jobs:
            if (outcome := cache.get(*job)) is None:
                settings_by_path[job[0]] = job[1] if cache.is_kept else None
                yield job
            else:
                hits += 1
                outcomes.extend([outcome] if outcome else ())
        on_progress(hits)

    for path, checked in _check(uncached(), cache, on_progress):
        outcomes += [checked.outcome] if checked.outcome else []
        if settings := settings_by_path[path]:
            cache.put(path, settings, checked)
    cache.save()
    return outcomes


def _check(
    jobs: Iterator[Job], cache: Cache, on_progress: Callable[[int], None]
) -> list[tuple[str, Checked]]:
    cores = _cores()
    many_files, long_enough = _WORKERS_PAY_FROM[START_METHOD]
    if not (first := list(islice(jobs, many_files))):
        return []
    from spawnlint.check import batches

    batches.use(cache.workspace)
    if cores > 1 and len(first) == many_files:
        return _in_workers(chain(first, jobs), cores, cache, on_progress)
    results, started = [], time.monotonic()
    for done, job in enumerate(chain(first, jobs), 1):
        results += batches.check_batch([job])
        on_progress(1)
        elapsed, left = time.monotonic() - started, len(first) - done
        if cores > 1 and left > 1 and elapsed > long_enough and elapsed * left / done > 2 * long_enough:
            return results + _in_workers(iter(first[done:]), cores, cache, on_progress)
    return results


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
    jobs: Iterator[Job], cores: int, cache: Cache, on_progress: Callable[[int], None]
) -> list[tuple[str, Checked]]:
    from spawnlint.check.batches import check_batch, crashed_on, what_was_learnt
    from spawnlint.check.workers import run_batches

    last_words = (what_was_learnt, cache.learn_from_worker) if cache.is_kept else None
    return run_batches(
        check_batch, _batches(jobs, cores), cores, START_METHOD, on_progress, crashed_on, last_words
    )
