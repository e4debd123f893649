"""The text by which Python can reach a spawn function."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from stringzilla import contains

from spawnlint.catalog import catalog_of
from spawnlint.check.prefilter.plain_calls import is_plain_library_call
from spawnlint.syntax.words import may_matter, offsets_of

_PROSE_OR_ANNOTATION = rb" (?!(?:as|import|if|else|or|and|for|is|in|not)\b)[a-zA-Z]|\.Popen\[[\w.]+\](?!\()"
_STEM = 5  # characters; one pass for `execv` spares most files those for its four variants


@cache
def _modules() -> dict[str, tuple[bytes, dict[bytes, list[bytes]]]]:
    """For each module: its name, and those of its functions by their stems."""
    modules = {}
    for module, library in catalog_of("python").modules.items():
        stems: dict[bytes, list[bytes]] = {}
        for name in sorted(library.names):
            stems.setdefault(name[:_STEM].encode(), []).append(name.encode())
        modules[module] = module.encode(), stems
    return modules


@cache
def _distinctive_names() -> list[bytes]:
    return [name.encode() for name in catalog_of("python").distinctive]


def may_spawn(data: bytes, skips_plain_calls: bool) -> bool:
    for module, (word, _) in _modules().items():
        if contains(data, word):
            for _ in mentions(data, module, skips_plain_calls):
                return True
    return any(contains(data, name) for name in _distinctive_names())


def notebook_may_spawn(data: bytes) -> bool:
    """Inside JSON's escapes, only the bare words can be trusted. A damaged file may have lost its calls."""
    return contains(data, b"subprocess") or any(
        contains(data, word) and any(contains(data, stem) for stem in stems)
        for word, stems in _modules().values()
    )


def mentions(code: bytes, module: str, skips_plain_calls: bool) -> Iterator[int]:
    word, stems = _modules()[module]
    if not _names_function(code, word, stems):
        return
    members = catalog_of("python").modules[module].members
    for start in offsets_of(code, word):
        end = start + len(word)
        if _is_use(code, start, end, members) and not (
            skips_plain_calls and is_plain_library_call(code, start)
        ):
            yield start


def _names_function(data: bytes, module: bytes, stems: dict[bytes, list[bytes]]) -> bool:
    """`os` is everywhere and `system` is a common word, so it takes the right context."""
    is_named = False
    for stem, names in stems.items():
        for name in names if contains(data, stem) else ():
            for at in offsets_of(data, name):
                if data.endswith(b".", 0, at) and not data.endswith(b"platform.", 0, at):
                    return True
                if data.endswith((b"'", b'"'), 0, at) and contains(data, b"getattr("):
                    return True
                is_named = True
    return is_named and re.search(rb"from[\s\\]+%s\b" % module, data) is not None


def _is_use(code: bytes, start: int, end: int, members: frozenset[str]) -> bool:
    if not may_matter(code, start, end, members) and not code.endswith(b".", 0, start):
        return False
    before = code[max(start - 200, 0) : start].replace(b"\r", b"\n").rpartition(b"\n")[2].lstrip()
    if before == b"import " and code[end : end + 1] in b"\r\n":
        return False  # binds the module to its own name, whose uses are mentions too
    if (
        code[start - 1 : end + 1] in (b'"os"', b"'os'")
        and b"import" not in before
        and b"modules" not in before
    ):
        return False
    # A line that looks like a comment may be the end of a string, or have code in its braces.
    if before.startswith(b"#") and not any(mark in before for mark in (b"{", b'"""', b"'''")):
        return False
    return before.endswith(b"= ") or not re.match(_PROSE_OR_ANNOTATION, code[end : end + 40])
