"""Real repositories, default rules: a first run, and the next ones, beside the peer."""

from __future__ import annotations

import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from timing import INTERPRETER, PEERS, SPAWNLINT, medians, milliseconds, peak_megabytes, print_table, seconds
from workspace import HOME

_HALVES = {".py": "py", **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".tsx"), "js")}
_RUNS = ("First run", "Next run", "One file changed")


def main(rounds: int, checkouts: list[Path]) -> None:
    for folder in checkouts:
        measured = [_measure(each, rounds) for each in sorted(folder.iterdir()) if (each / ".git").exists()]
        for half, peer in (("js", "oxlint"), ("py", "ruff")):
            rows = [(name, times, memory) for name, language, times, memory in measured if language == half]
            heading = [folder.name, "Commit", peer, *_RUNS, "Memory"]
            cells = [
                [*name, milliseconds(times["peer"]), *(milliseconds(times[run]) for run in _RUNS), memory]
                for name, times, memory in rows
            ]
            means = [
                _mean_row(
                    f"As fast as {peer}",
                    [each[1] for each in rows],
                    lambda times, run: times["peer"] / times[run],
                )
            ]
            if half == "py":
                means.append(
                    _mean_row(
                        "Times a minimal interpreter",
                        [each[1] for each in rows],
                        lambda times, run: times[run] / times["interpreter"],
                    )
                )
            print_table(heading, cells + means if rows else [])


def _mean_row(title, measured, ratio) -> list[str]:
    means = (statistics.geometric_mean([ratio(times, run) for times in measured] or [1]) for run in _RUNS)
    return [title, "", "", *(f"**{mean:.2f}x**" for mean in means), ""]


def _git(checkout: Path, *arguments: str) -> str:
    return subprocess.run(
        ["git", *arguments], cwd=checkout, capture_output=True, text=True, check=True
    ).stdout


def _measure(checkout: Path, rounds: int) -> tuple[list[str], str, dict[str, float], str]:
    with tempfile.TemporaryDirectory(dir=HOME) as scratch:
        copy, cache = Path(scratch, checkout.name), Path(scratch, "cache")
        shutil.copytree(checkout, copy, symlinks=True)
        files = [
            copy / name for name in _git(copy, "ls-files", "-z").split("\0") if Path(name).suffix in _HALVES
        ]
        half = Counter(_HALVES[path.suffix] for path in files).most_common(1)[0][0]
        sources = [
            path
            for path in files
            if _HALVES[path.suffix] == half and path.is_file() and "dist" not in path.parts
        ]
        command, chance = [SPAWNLINT, "--cache-dir", cache], random.Random(1)

        def first() -> float:
            shutil.rmtree(cache, ignore_errors=True)
            return seconds(command, copy)

        def after_an_edit() -> float:
            with open(chance.choice(sources), "ab") as file:
                file.write(b"\n")
            time.sleep(0.05)  # as between saving and running
            return seconds(command, copy)

        timers = dict(zip(_RUNS, (first, partial(seconds, command, copy), after_an_edit), strict=True))
        timers |= {
            "peer": partial(seconds, PEERS[half], copy),
            "interpreter": partial(seconds, INTERPRETER, copy),
        }
        times, memory = medians(timers, rounds), peak_megabytes([SPAWNLINT], copy)
        return (
            [checkout.name, _git(copy, "rev-parse", "--short=7", "HEAD").strip()],
            half,
            times,
            f"{memory:.0f} MB",
        )
