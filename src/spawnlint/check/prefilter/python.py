"""The text by which Python can reach a spawn function."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stringzilla import contains

from spawnlint.catalog import MEMBERS
from spawnlint.check.prefilter.plain_calls import are_harmless, is_plain_call
from spawnlint.syntax.words import may_matter, offsets_of

if TYPE_CHECKING:
    from spawnlint.settings import Settings

_FROM_OS = rb"from os +import *(?:\*|(?:\([^)]*|(?:\\\r?\n|.)*)\b(?:system|popen)\b)"
_PROSE_OR_ANNOTATION = rb" (?!(?:as|import|if|else|or|and|for|is|in|not)\b)[a-zA-Z]|\.Popen\[[\w.]+\](?!\()"


def may_spawn(data: bytes, settings: Settings) -> bool:
    modules = ("subprocess", "subprocess32", "asyncio") if contains(data, b"subprocess") else ()
    for module in modules:
        for _ in mentions(data, module, settings):
            return True
    return bool(_names_os_function(data) or contains(data, b"run_with_input_file"))


def notebook_may_spawn(data: bytes) -> bool:
    """Inside JSON's escapes, only the bare words can be trusted."""
    return any(contains(data, word) for word in (b"subprocess", b"system", b"popen", b"run_with_input_file"))


def _names_os_function(data: bytes) -> bool:
    """`os` is everywhere and `system` is a common word, so it takes the right context."""
    is_named = False
    for name in (b"system", b"popen"):
        for at in offsets_of(data, name) if contains(data, name) else ():
            if data.endswith(b".", 0, at) and not data.endswith(b"platform.", 0, at):
                return True
            if data.endswith((b"'", b'"'), 0, at) and contains(data, b"getattr("):
                return True
            is_named = True
    return is_named and contains(data, b"from os ") and re.search(_FROM_OS, data) is not None


def mentions(code: bytes, module: str, settings: Settings) -> Iterator[int]:
    if (module == "os" and not _names_os_function(code)) or (
        module == "asyncio" and not contains(code, b"create_subprocess_")
    ):
        return
    skips_plain_calls = None
    for start in offsets_of(code, module.encode()):
        end = start + len(module)
        if not _is_use(code, start, end):
            continue
        if module == "subprocess" and is_plain_call(code, end):
            skips_plain_calls = (
                are_harmless(code, settings) if skips_plain_calls is None else skips_plain_calls
            )
            if skips_plain_calls:
                continue
        yield start


def _is_use(code: bytes, start: int, end: int) -> bool:
    if not may_matter(code, start, end, MEMBERS["python"]) and not code.endswith(b".", 0, start):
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
    if before.startswith(b"#") and b"{" not in before:
        return False
    return before.endswith(b"= ") or not re.match(_PROSE_OR_ANNOTATION, code[end : end + 40])
