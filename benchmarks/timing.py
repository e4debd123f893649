"""Timing commands side by side."""

from __future__ import annotations

import contextlib
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import psutil
from workspace import BIN, HOME, NODE_BIN

Command = Sequence[str | Path]
SPAWNLINT = BIN / "spawnlint"
INTERPRETER = [BIN / "python", "-c", "import argparse, json, pathlib"]  # the least that a command starts with
RUFF = [
    BIN / "ruff",
    "check",
    "--isolated",
    "--exclude",
    "none",
    "--select",
    "S602,S604,S605,PLW1509,PLW1510",
]
PEERS: dict[str, Command] = {
    "py": [*RUFF, "--no-cache"],
    "js": [
        NODE_BIN / "oxlint",
        "--config",
        HOME / "peers/empty.json",
        "--disable-nested-config",
        *("-A", "all", "-D", "no-eval", "--silent"),
    ],
}


def seconds(command: Command, folder: Path, stdin: Path | None = None) -> float:
    # The cache is used only where a command names its folder.
    env = os.environ | {"SPAWNLINT_NO_CACHE": "0" if "--cache-dir" in command else "1"}
    with open(stdin or "/dev/null", "rb") as source:
        started = time.perf_counter()
        done = subprocess.run(
            command, cwd=folder, env=env, stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        elapsed = time.perf_counter() - started
    if done.returncode not in (0, 1):
        raise SystemExit(f"{command[0]} failed: {done.stderr.decode()}")
    return elapsed


def medians(timers: dict[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """In turns, so that a noisy moment falls on all alike. One round before the others warms the caches."""
    times = [{name: timer() for name, timer in timers.items()} for _ in range(rounds + 1)][1:]
    return {name: statistics.median(each[name] for each in times) for name in timers}


def peak_megabytes(command: Command, folder: Path) -> float:
    """Resident memory, summed over the command and its workers, so shared pages count more than once."""
    peak = 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (child, *child.children())))
    return peak / 1e6


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"| {' | '.join(heading)} |\n|---|{'--:|' * (len(heading) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def milliseconds(elapsed: float) -> str:
    return f"{elapsed * 1000:,.0f} ms"
