"""Whole trees, default rules: spawnlint against its peers."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import SPAWNLINT, Command, medians, milliseconds, peak_megabytes, print_table, seconds
from workspace import BIN, HOME, NODE_BIN, packages

from spawnlint.check.prefilter import may_hold_finding
from spawnlint.settings import Settings
from spawnlint.source.kinds import KINDS

_RUFF = [
    BIN / "ruff",
    "check",
    "--isolated",
    "--exclude",
    "none",
    "--select",
    "S602,S604,S605,PLW1509,PLW1510",
]
_PEERS: dict[str, Command] = {
    "py": [*_RUFF, "--no-cache"],
    "js": [NODE_BIN / "oxlint", "-A", "all", "-D", "no-eval", "--silent"],
}
_PATTERNS = {"py": "subprocess.run($$$, input=$X, $$$)", "js": "spawnSync($$$)"}
_NAMES = {"py": r"subprocess|os\.system|os\.popen", "js": "child_process|spawnSync|execSync|execFileSync"}
_LANGUAGES = {"py": ["python"], "js": ["javascript", "typescript"]}


def main(rounds: int) -> None:
    trees = {
        "Corpus": packages("corpus"),
        "Untuned": packages("untuned"),
        "Spawning": packages("spawning"),
        "Only files that spawn": spawning_files_only(),
    }
    heading = [
        "Tree",
        "spawnlint",
        "ruff or oxlint",
        "Faster by",
        "ast-grep",
        "ruff, cached",
        "ripgrep",
        "Memory",
    ]
    print_table(
        heading,
        (_row(f"{name}, {half}", folder / half, rounds) for name, folder in trees.items() for half in _PEERS),
    )


def _row(name: str, folder: Path, rounds: int) -> list[str]:
    half = folder.name
    commands = {"spawnlint": [SPAWNLINT, "."], "peer": _PEERS[half]}
    if half == "py":
        commands["cached"] = [*_RUFF, "--cache-dir", HOME / "ruff-cache"]
    if ripgrep := shutil.which("rg"):
        commands["ripgrep"] = [
            ripgrep,
            "--files-with-matches",
            "--type",
            half,
            "--type",
            "ts",
            _NAMES[half],
            ".",
        ]
    times = medians({key: partial(seconds, command, folder) for key, command in commands.items()}, rounds)
    ast_grep = sum(
        seconds([NODE_BIN / "ast-grep", "run", "--lang", language, "--pattern", _PATTERNS[half], "."], folder)
        for language in _LANGUAGES[half]
    )
    ours = times["spawnlint"]
    return [
        name,
        milliseconds(ours),
        milliseconds(times["peer"]),
        f"**{times['peer'] / ours:.2f}x**",
        f"{ast_grep / ours:.1f}x",
        *(milliseconds(times[key]) if key in times else "" for key in ("cached", "ripgrep")),
        f"{peak_megabytes(commands['spawnlint'], folder):.0f} MB",
    ]


def files_that_may_spawn(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        kind = KINDS.get(path.suffix)
        if kind and "node_modules" not in path.parts and path.is_file() and not path.name.endswith(".d.ts"):
            if may_hold_finding(kind, path.read_bytes(), Settings(frozenset({"SPW208"}))):
                yield path


def spawning_files_only() -> Path:
    """The worst case: nothing can be skipped. Bundles are left out, since `Spawning` shows their cost."""
    target = HOME / "only-spawning"
    for half in () if target.exists() else _PEERS:
        (target / half).mkdir(parents=True)
        paths = (
            path for name in ("spawning", "untuned") for path in files_that_may_spawn(packages(name) / half)
        )
        for number, path in enumerate(path for path in paths if path.stat().st_size < 100_000):
            shutil.copy(path, target / half / f"{number}-{path.name}")
    return target
