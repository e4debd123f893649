"""Print what the input-file helper costs against a native call, as a Markdown table."""

import argparse
import json
import platform
import subprocess
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median

from spawnlint.runtime._with_input_file import with_input_file

JS_HELPER = Path(__file__).parents[1] / "src/spawnlint/runtime/js/with-input-file.cjs"
TARGET = 1.15
SIZES = {"1 KB": 1_000, "10 MB": 10_000_000}

# Name: the command, and how many pairs of calls to time. `wc` is about the cheapest child that reads
# everything, so nothing hides the helper's share; an interpreter is what much real code starts.
CHILDREN = {
    "`wc -l`": (["wc", "-l"], 200),
    "a Node script": (["node", "-e", "process.stdin.resume()"], 20),
}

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


def time_node(node: str, child: list[str], size: int, pairs: int) -> list[list[float]]:
    command = [node, "-e", NODE_PROGRAM, str(JS_HELPER), str(size), str(pairs), *child]
    seconds: list[list[float]] = json.loads(subprocess.check_output(command))
    return seconds


def time_python(child: list[str], size: int, pairs: int) -> list[list[float]]:
    spawns: list[Callable[..., object]] = [subprocess.run, with_input_file(subprocess.run)]
    data = b"x" * size
    seconds: list[list[float]] = [[], []]
    for pair in range(pairs):
        # Taking turns, and turns at going first, gives both sides the same machine load.
        for side in (0, 1) if pair % 2 else (1, 0):
            start = time.perf_counter()
            # spawnlint: ignore[SPW102] the native call is the baseline
            spawns[side](child, input=data, capture_output=True, check=True)
            seconds[side].append(time.perf_counter() - start)
    return seconds


def format_cost(seconds: list[list[float]]) -> str:
    native, wrapped = (median(side) * 1000 for side in seconds)
    verdict = "met" if wrapped / native <= TARGET else "missed"
    return f"{native:.2f} ms | {wrapped:.2f} ms | {wrapped / native:.2f}x | {verdict}"


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--node", action="append", help="a Node binary to measure; may be repeated")
    timers: dict[str, Callable[[list[str], int, int], list[list[float]]]] = {}
    for node in parser.parse_args(argv).node or ["node"]:
        version = subprocess.check_output([node, "-p", "process.versions.node"], text=True).strip()
        timers[f"Node {version}"] = partial(time_node, node)
    timers[f"Python {platform.python_version()}"] = time_python

    print(f"| Parent | Child | Input | Native (median) | Wrapped (median) | Ratio | At most {TARGET}x |")
    print("|---|---|---|---|---|---|---|")
    for (parent, timer), (child, (command, pairs)), (label, size) in product(
        timers.items(), CHILDREN.items(), SIZES.items()
    ):
        print(f"| {parent} | {child} | {label} | {format_cost(timer(command, size, pairs))} |")


if __name__ == "__main__":
    main()
