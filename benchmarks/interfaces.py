"""Each way to call the command, on packages that it was not tuned on."""

from __future__ import annotations

import random
import shutil
import tempfile
from functools import partial
from pathlib import Path

from timing import INTERPRETER, SPAWNLINT, medians, milliseconds, print_table, seconds
from workspace import HOME, packages

_SMALL_FILES = {
    "clean.py": "print('hello')\n",
    "spawns.py": 'import subprocess\n\nsubprocess.run(["jq", "."], input=b"{}")\n',
    "spawns.ts": 'import { execSync } from "node:child_process";\n\nexecSync("jq .", { input: "{}" });\n',
}


def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory(dir=HOME) as scratch:
        _small_inputs(Path(scratch), 4 * rounds)
        _trees(Path(scratch), rounds)


def _small_inputs(folder: Path, rounds: int) -> None:
    for name, text in _SMALL_FILES.items():
        (folder / name).write_text(text)
    (folder / "barrel").mkdir()
    for name, text in _barrel(500).items():
        (folder / "barrel" / name).write_text(text)
    tree = packages("untuned")
    sources = sorted(
        path for pattern in ("py/**/*.py", "js/**/*.js") for path in tree.glob(pattern) if path.is_file()
    )
    timers = {
        '`python -c "import argparse, json, pathlib"`': partial(seconds, INTERPRETER, folder),
        **{f"One file, `{name}`": partial(seconds, [SPAWNLINT, name], folder) for name in _SMALL_FILES},
        "Standard input, `spawns.py`": partial(
            seconds, [SPAWNLINT, "--stdin-filename", "a.py"], folder, folder / "spawns.py"
        ),
        "One file that imports through a 500-module barrel": partial(
            seconds, [SPAWNLINT, "barrel/main.ts"], folder
        ),
        "50 named files, at random": partial(
            seconds, [SPAWNLINT, "--force-exclude", *random.Random(1).sample(sources, 50)], tree
        ),
    }
    times = medians(timers, rounds)
    floor = next(iter(times.values()))
    print_table(
        ["Input", "Time", "Ratio"],
        ([name, milliseconds(time), f"{time / floor:.2f}x"] for name, time in times.items()),
    )


def _barrel(size: int) -> dict[str, str]:
    """The last module has the wrapper, so all the others must be ruled out first."""
    filler = "export function helperN_K(value: number): number {\n  return value + K;\n}\n"
    files = {
        f"m{n}.ts": "".join(filler.replace("N", str(n)).replace("K", str(k)) for k in range(30))
        for n in range(size)
    }
    files[f"m{size - 1}.ts"] = (
        'import { execSync } from "node:child_process";\n'
        "export const run = (text, options) => execSync(text, options);\n"
    )
    files["index.ts"] = "".join(f'export * from "./m{n}.js";\n' for n in range(size))
    return files | {"main.ts": 'import { run } from "./index.js";\nrun("jq .", { input: "{}" });\n'}


def _trees(scratch: Path, rounds: int) -> None:
    columns = {name: _tree_times(packages(name), scratch, rounds) for name in ("untuned",)}
    rows = (
        [
            case,
            *(
                f"{milliseconds(times[case])} ({times[case] / times['Check']:.2f}x)"
                for times in columns.values()
            ),
        ]
        for case in columns["untuned"]
    )
    print_table(["The untuned packages", "Time"], rows)


def _tree_times(tree: Path, scratch: Path, rounds: int) -> dict[str, float]:
    copy = scratch / tree.name
    shutil.copytree(tree, copy)
    baseline = scratch / "baseline.json"
    seconds([SPAWNLINT, "--write-baseline", baseline], tree)
    known = {path: path.stat().st_mtime_ns for path in copy.rglob("*") if path.is_file()}

    def fix() -> float:
        elapsed = seconds([SPAWNLINT, "--fix"], copy)
        for path in [path for path in copy.rglob("*") if path.is_file()]:
            if path not in known:
                path.unlink()
            elif path.stat().st_mtime_ns != known[path]:
                shutil.copy2(tree / path.relative_to(copy), path)
        return elapsed

    flags = {
        "Check": [],
        **{
            f"`{name}`": ["--output-format", name]
            for name in ("concise", "json", "sarif", "github", "gitlab")
        },
        "`--baseline`": ["--baseline", baseline],
        "`--select ALL`": ["--select", "ALL"],
        "`--diff`": ["--diff"],
    }
    return medians(
        {
            **{name: partial(seconds, [SPAWNLINT, *each], tree) for name, each in flags.items()},
            "`--fix`": fix,
        },
        rounds,
    )
