"""Telling from its bytes where a file may name a spawn API. Nearly every file stops here."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stringzilla import contains

from spawnlint.apis import MEMBERS
from spawnlint.syntax.words import may_matter, offsets_of

if TYPE_CHECKING:
    from spawnlint.model import Settings

_SPAWN_NAMES = (b"spawnSync", b"cross-spawn", b"spawnWithInputFile")
_EXEC_NAMES = (b"execSync", b"execFileSync", b"execa")
_FROM_OS = rb"from os +import *(?:\*|(?:\([^)]*|(?:.|\\\r?\n)*)\b(?:system|popen)\b)"
_GENERIC_CALL = rb"\.Popen\[[\w.]+\]\("
_PROSE_AFTER = rb" (?!(?:as|import|if|else|or|and|for|is|in|not)\b)[a-zA-Z]"


def may_hold_finding(language: str, data: bytes, settings: Settings) -> bool:
    if _python_may_spawn(data) if language == "python" else _javascript_may_spawn(data):
        return True
    if settings.wrappers and any(
        contains(data, name.rpartition(".")[2].encode()) for name, _ in settings.wrappers
    ):
        return True
    return not settings.shortcuts or ("SPW002" in settings.codes and contains(data, b"spawnlint:"))


def _javascript_may_spawn(data: bytes) -> bool:
    # One pass for a shared stem spares most files the passes for the whole names.
    return bool(
        contains(data, b"child_process")
        or (contains(data, b"spawn") and any(contains(data, name) for name in _SPAWN_NAMES))
        or (contains(data, b"exec") and any(contains(data, name) for name in _EXEC_NAMES))
        or contains(data, b".killed")
    )


def _python_may_spawn(data: bytes) -> bool:
    return bool(
        contains(data, b"subprocess") or _names_os_function(data) or contains(data, b"run_with_input_file")
    )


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


def module_mentions(language: str, code: bytes, module: str) -> Iterator[int]:
    """Where a module's name may lead to one of its spawn functions."""
    if language == "python" and not _may_use_module(code, module):
        return
    for start in offsets_of(code, module.encode()):
        end = start + len(module)
        if code[end : end + 1] in b"'\"`" or (language == "python" and _is_python_mention(code, start, end)):
            yield start


def _may_use_module(code: bytes, module: str) -> bool:
    if module == "os":
        return _names_os_function(code)
    return bool(contains(code, b"create_subprocess_" if module == "asyncio" else module.encode()))


def _is_python_mention(code: bytes, start: int, end: int) -> bool:
    before = code[max(start - 200, 0) : start].replace(b"\r", b"\n").rpartition(b"\n")[2].lstrip()
    if before == b"import " and code[end : end + 1] in b"\r\n":
        return False  # binds the module to its own name, whose uses are mentions too
    if (
        code.startswith(b".Popen[", end)
        and not before.endswith(b"= ")
        and not re.match(_GENERIC_CALL, code[end : end + 40])
    ):
        return False  # an annotation
    is_comment = before.startswith(b"#") and b"{" not in before
    if is_comment or re.match(_PROSE_AFTER, code[end : end + 8]):
        return False
    return may_matter(code, start, end, MEMBERS["python"]) or before.endswith(b".")
