"""Compare `run_bounded` with `subprocess.run`: the cost of one call, and the flow of large output."""

import argparse
import statistics
import subprocess
import time
from collections.abc import Callable

from spawnlint.runtime import Limits, run_bounded

TRIVIAL = ["true"]
OUTPUT_SIZE = 256 << 20
LARGE_OUTPUT = ["dd", "if=/dev/zero", "bs=1048576", f"count={OUTPUT_SIZE >> 20}"]


def plain(argv: list[str]) -> bytes:
    return subprocess.run(argv, capture_output=True, check=True).stdout


def plain_with_timeout(argv: list[str]) -> bytes:
    return subprocess.run(argv, capture_output=True, check=True, timeout=60).stdout


def bounded(argv: list[str], limits: Limits | None = None) -> bytes:
    result = run_bounded(argv, timeout=60, max_output=OUTPUT_SIZE, limits=limits)
    if result.returncode != 0 or result.truncated:
        raise RuntimeError(f"{argv} failed: {result.stderr!r}")
    return result.stdout


def bounded_with_limits(argv: list[str]) -> bytes:
    return bounded(argv, Limits(open_files=256))


def median_milliseconds(
    runners: list[Callable[[list[str]], bytes]], argv: list[str], rounds: int
) -> list[float]:
    """Interleaved, and in alternating order, so that a noisy machine slows both runners alike."""
    samples: dict[object, list[float]] = {runner: [] for runner in runners}
    for round_number in range(rounds):
        for runner in runners[:: -1 if round_number % 2 else 1]:
            started = time.perf_counter()
            runner(argv)
            samples[runner].append(time.perf_counter() - started)
    return [statistics.median(samples[runner]) * 1000 for runner in runners]


def main(rounds: int = 500) -> None:
    cases = [
        ("`true`", plain, bounded, TRIVIAL, rounds),
        ("`true`, both with a timeout", plain_with_timeout, bounded, TRIVIAL, rounds),
        ("`true`, `run_bounded` with limits", plain, bounded_with_limits, TRIVIAL, rounds // 10),
        (f"{OUTPUT_SIZE >> 20} MiB of output, all kept", plain, bounded, LARGE_OUTPUT, rounds // 50),
    ]
    print("| Case (median) | `subprocess.run` | `run_bounded` | Time ratio |")
    print("|---|--:|--:|--:|")
    for name, baseline, candidate, argv, case_rounds in cases:
        theirs, ours = median_milliseconds([baseline, candidate], argv, max(case_rounds, 3))
        print(f"| {name} | {theirs:.2f} ms | {ours:.2f} ms | {ours / theirs:.2f}x |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500, help="runs of the trivial case (default: 500)")
    main(parser.parse_args().rounds)
