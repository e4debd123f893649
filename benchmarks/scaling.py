"""What ten times the input costs."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import SPAWNLINT, medians, milliseconds, peak_megabytes, print_table, seconds

_JS = 'const { spawnSync } = require("child_process");\n'
_PY = "import subprocess\n"


def _repeated(name: str, head: str, template: str) -> Callable[[int], dict[str, str]]:
    return lambda count: {name: head + "".join(template.replace("#", str(n)) for n in range(count))}


_CASES: dict[str, tuple[int, Callable[[int], dict[str, str]]]] = {
    "clean files": (10_000, lambda count: {f"{n // 100}/{n}.py": "print(1)\n" * 200 for n in range(count)}),
    "files with a finding": (
        300,
        lambda count: {f"{n}.py": _PY + "subprocess.run([], input=x)\n" for n in range(count)},
    ),
    "calls, each with its own options": (
        500,
        _repeated("a.js", _JS, 'const o# = { input };\nspawnSync("a", [], o#);\n'),
    ),
    "calls on one line": (500, _repeated("a.js", _JS, 'spawnSync("a", [], { input });')),
    "calls that reuse one variable": (
        500,
        _repeated("a.py", _PY, "o = {}\no['input'] = x\nsubprocess.run([], **o)\n"),
    ),
    "handles that reuse one variable": (500, _repeated("a.py", _PY, "p = subprocess.Popen([])\np.kill()\n")),
    "functions with a call": (
        500,
        _repeated("a.py", _PY, "def f#(**o):\n    subprocess.run([], **o)\nf#(input=x)\n"),
    ),
    "callers of one wrapper": (
        500,
        _repeated("a.js", _JS + "const run = (c, o) => spawnSync(c, [], o);\n", 'run("a#", { input });\n'),
    ),
}


def main(rounds: int) -> None:
    heading = ["Input", "Time", "With ten times as many", "Ratio", "Memory"]
    print_table(heading, (_row(name, *case, max(rounds // 3, 1)) for name, case in _CASES.items()))


def _row(name: str, count: int, make: Callable[[int], dict[str, str]], rounds: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {"few": Path(scratch, "few"), "many": Path(scratch, "many")}
        for folder, size in zip(folders.values(), (count, 10 * count), strict=True):
            for path, text in make(size).items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text)
        few, many = medians(
            {key: partial(seconds, [SPAWNLINT], each) for key, each in folders.items()}, rounds
        ).values()
        memory = " → ".join(f"{peak_megabytes([SPAWNLINT], each):.0f}" for each in folders.values())
    return [f"{count:,} {name}", milliseconds(few), milliseconds(many), f"{many / few:.1f}x", f"{memory} MB"]
