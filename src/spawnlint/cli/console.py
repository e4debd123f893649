"""Writing to the terminal."""

from __future__ import annotations

import os
import sys
import time
from typing import TYPE_CHECKING, TextIO

from spawnlint.report import printable

if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterable

    from spawnlint.model import Finding

_QUIET_SECONDS = 1.0


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def write(stream: TextIO, output: str | bytes) -> None:
    """Always UTF-8, so that no locale can make a report fail."""
    stream.flush()
    stream.buffer.write(output.encode(errors="backslashreplace") if isinstance(output, str) else output)
    stream.buffer.flush()


def deliver(arguments: Namespace, output: str | bytes, stream: TextIO) -> None:
    if not arguments.output_file:
        write(stream, output)
        return
    os.makedirs(os.path.dirname(os.path.abspath(arguments.output_file)), exist_ok=True)
    with open(arguments.output_file, "w") as file:
        write(file, output)


def fails(arguments: Namespace, findings: Iterable[Finding]) -> bool:
    """Whether these findings are reason for exit status 1."""
    counts_warnings = arguments.fail_on == "warning" and not arguments.quiet
    return not arguments.exit_zero and any(counts_warnings or each.severity == "error" for each in findings)


def complain(message: str, level: str = "error") -> None:
    write(sys.stderr, f"spawnlint: {level}: {printable(message)}\n")


class Progress:
    """Counts files, and shows the count on a terminal once a run has become long."""

    def __init__(self) -> None:
        self.count = 0
        self._is_shown = False
        is_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._next_update = time.monotonic() + (_QUIET_SECONDS if is_terminal else float("inf"))

    def advance(self, files: int) -> None:
        self.count += files
        if (now := time.monotonic()) >= self._next_update:
            self._is_shown, self._next_update = True, now + 0.1
            write(sys.stderr, f"\rChecked {self.count:,} files…")

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_shown:
            write(sys.stderr, "\r\x1b[K")
