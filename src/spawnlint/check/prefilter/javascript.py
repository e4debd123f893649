"""The text by which JavaScript can reach a spawn function."""

from __future__ import annotations

import re
from collections.abc import Iterator

from stringzilla import contains

from spawnlint.syntax.words import offsets_of

_NAMES = {
    b"child_process": (b'child_process"', b"child_process'", b"child_process`"),
    b"spawn": (b"spawnSync", b"cross-spawn", b"spawnWithInputFile"),
    b"exec": (b"execSync", b"execFileSync", b'execa"', b"execa'", b"execa`"),
}


def may_spawn(data: bytes) -> bool:
    # One pass for a shared stem spares most files the passes for the whole names.
    for stem, names in _NAMES.items():
        if contains(data, stem):
            for name in names:
                if contains(data, name):
                    return True
    return may_guard_kill(data)


def may_guard_kill(data: bytes) -> bool:
    """A kill with a signal, soon after a `.killed`."""
    return bool(
        contains(data, b".killed") and re.search(rb"(?s)\.killed\b.{0,2000}?\bkill(?:\?\.)?\(\s*[^\s)]", data)
    )


def mentions(code: bytes, module: str) -> Iterator[int]:
    """A module is named only in a string."""
    return (
        at
        for at in offsets_of(code, module.encode())
        if code.startswith((b'"', b"'", b"`"), at + len(module))
    )
