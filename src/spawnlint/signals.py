"""Keeping signals out of a stretch of code."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uninterrupted(*names: str) -> Iterator[None]:
    """Let these signals, or else all that end a run, wait until the block is over."""
    if sys.platform == "win32":
        yield
        return
    blocked = [signal.Signals[name] for name in names or ("SIGINT", "SIGTERM", "SIGHUP")]
    before = signal.pthread_sigmask(signal.SIG_BLOCK, blocked)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
