"""The text by which JavaScript can reach a spawn function."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from stringzilla import contains

from spawnlint.catalog import catalog_of
from spawnlint.catalog.records import Library
from spawnlint.syntax.words import offsets_of

_QUOTES = (b'"', b"'", b"`")


@cache
def _names() -> list[tuple[bytes, list[bytes]]]:
    """What a file must hold, each with a stem. One pass for a stem spares most files the others."""
    return [each for library in catalog_of("javascript").libraries for each in _names_of(library)]


@cache
def _names_of(library: Library) -> list[tuple[bytes, list[bytes]]]:
    names = [(module, [module + quote for quote in "\"'`"]) for module in library.modules]
    names += [(name, [name]) for name in library.distinctive_names]
    if name := library.global_name:
        names.append((name, [name + after for after in (".", ";", "?.", "\n", "\r")]))
    return [(stem.encode(), [each.encode() for each in whole]) for stem, whole in names]


def names_library(data: bytes, library: Library) -> bool:
    return any(contains(data, name) for _, names in _names_of(library) for name in names)


def may_spawn(data: bytes) -> bool:
    for stem, names in _names():
        if contains(data, stem):
            for name in names:
                if contains(data, name):
                    return True
    return False


def may_guard_kill(data: bytes) -> bool:
    """A kill with a signal, soon after a `.killed`."""
    return bool(
        contains(data, b".killed") and re.search(rb"(?s)\.killed\b.{0,2000}?\bkill(?:\?\.)?\(\s*[^\s)]", data)
    )


def mentions(code: bytes, module: str) -> Iterator[int]:
    """A module is named only in a string."""
    return (at for at in offsets_of(code, module.encode()) if code.startswith(_QUOTES, at + len(module)))
