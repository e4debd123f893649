"""Published packages, default rules and generated files too: spawnlint against its peers."""

from __future__ import annotations

import tempfile
from functools import partial
from pathlib import Path

from timing import PEERS, RUFF, SPAWNLINT, medians, milliseconds, peak_megabytes, print_table, seconds
from workspace import HOME, packages


def main(rounds: int) -> None:
    trees = [
        (f"{name}, {half}", packages(name) / half)
        for name in ("corpus", "untuned", "spawning")
        for half in PEERS
    ]
    heading = ["Packages", "No cache", "ruff or oxlint", "As fast", "Next run", "ruff, cached", "Memory"]
    print_table(heading, (_row(name, folder, rounds) for name, folder in trees))


def _row(name: str, folder: Path, rounds: int) -> list[str]:
    with tempfile.TemporaryDirectory(dir=HOME) as cache:
        ours = [SPAWNLINT, "--include-generated", "."]
        commands = {"ours": ours, "peer": PEERS[folder.name], "next": [*ours, "--cache-dir", cache]}
        if folder.name == "py":
            commands["cached"] = [*RUFF, "--cache-dir", Path(cache, "ruff")]
        times = medians({key: partial(seconds, command, folder) for key, command in commands.items()}, rounds)
    return [
        name,
        milliseconds(times["ours"]),
        milliseconds(times["peer"]),
        f"**{times['peer'] / times['ours']:.2f}x**",
        *(milliseconds(times[key]) if key in times else "" for key in ("next", "cached")),
        f"{peak_megabytes(ours, folder):.0f} MB",
    ]
