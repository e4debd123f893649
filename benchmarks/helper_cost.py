"""Print what the input-file helper costs against a native call, as a Markdown table."""

import argparse
import json
import platform
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from spawnlint.runtime._with_input_file import with_input_file

JS_HELPER = Path(__file__).parents[1] / "src/spawnlint/runtime/js/with-input-file.cjs"
TARGET = 1.15
SIZES = {"1 KB": (1_000, 400), "10 MB": (10_000_000, 40)}  # bytes, and pairs of calls

# The cheapest child that reads everything, so that nothing hides the helper's share.
CHILD = ["wc", "-l"]

NODE_PROGRAM = """
const { spawnSync } = require("node:child_process");
const [helper, size, pairs, file, ...args] = process.argv.slice(1);
const spawns = [spawnSync, require(helper).withInputFile(spawnSync)];
const input = Buffer.alloc(Number(size), "x");
const seconds = [[], []];
for (let pair = 0; pair < Number(pairs); pair++) {
  for (const side of pair % 2 ? [0, 1] : [1, 0]) {
    const start = performance.now();
    const { error, status } = spawns[side](file, args, { input });
    seconds[side].push((performance.now() - start) / 1000);
    if (error || status !== 0) throw error ?? new Error("The child failed");
  }
}
console.log(JSON.stringify(seconds));
"""


def time_node(node: str, size: int, pairs: int) -> list[list[float]]:
    command = [node, "-e", NODE_PROGRAM, str(JS_HELPER), str(size), str(pairs), *CHILD]
    seconds: list[list[float]] = json.loads(subprocess.check_output(command))
    return seconds


def time_python(size: int, pairs: int) -> list[list[float]]:
    spawns: list[Callable[..., object]] = [subprocess.run, with_input_file(subprocess.run)]
    data = b"x" * size
    seconds: list[list[float]] = [[], []]
    for pair in range(pairs):
        # Taking turns, and turns at going first, gives both sides the same machine load.
        for side in (0, 1) if pair % 2 else (1, 0):
            start = time.perf_counter()
            spawns[side](CHILD, input=data, capture_output=True, check=True)
            seconds[side].append(time.perf_counter() - start)
    return seconds


def print_row(runtime: str, size: str, seconds: list[list[float]]) -> None:
    native, wrapped = (median(side) * 1000 for side in seconds)
    verdict = "met" if wrapped / native <= TARGET else "missed"
    print(
        f"| {runtime} | {size} | {native:.2f} ms | {wrapped:.2f} ms | {wrapped / native:.2f}x | {verdict} |"
    )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--node", action="append", help="a Node binary to measure; may be repeated")
    nodes = parser.parse_args(argv).node or ["node"]

    print(f"| Runtime | Input | Native (median) | Wrapped (median) | Ratio | At most {TARGET}x |")
    print("|---|---|---|---|---|---|")
    for node in nodes:
        version = subprocess.check_output([node, "-p", "process.versions.node"], text=True).strip()
        for label, (size, pairs) in SIZES.items():
            print_row(f"Node {version}", label, time_node(node, size, pairs))
    for label, (size, pairs) in SIZES.items():
        print_row(f"Python {platform.python_version()}", label, time_python(size, pairs))


if __name__ == "__main__":
    main()
