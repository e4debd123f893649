"""The text by which a file can use a wrapper that it imports."""

from __future__ import annotations

import re
from collections.abc import Iterable

from stringzilla import contains

from spawnlint.check.prefilter.plain_calls import is_plain_call
from spawnlint.modules.summary import Export
from spawnlint.syntax.words import may_matter, offsets_of

_INDIRECT_CALLS = frozenset({"call", "apply", "bind", "sync"})
_IMPORT_LINE = (b"import ", b"from ", b"export {", b"#", b"//", b"* ")
_GIVING = rb"(?: {2}| {4}|\t)(?:return|yield) (?:new )?|(?:async )?def .*-> |export .*(?:\): |=> new )"
_DEFINITION = (
    b"def ",
    b"async def ",
    b"function ",
    b"async function ",
    b"export function ",
    b"export async ",
)


def named_in(data: bytes, exports: Iterable[Export]) -> frozenset[Export]:
    return frozenset(
        [each for each in exports if contains(data, each.name) and offsets_of(data, each.name.encode())]
    )


def used_in(data: bytes, exports: Iterable[Export], skips_plain_calls: bool) -> frozenset[Export]:
    """Those that a text may call, or give another name to. It must name them all."""
    return frozenset(each for each in exports if _is_used(data, each, skips_plain_calls))


def _is_used(data: bytes, export: Export, skips_plain_calls: bool) -> bool:
    plain_call = export.plain_call if skips_plain_calls else None
    name = export.name.encode()
    if not export.name.replace("$", "_").isidentifier():
        return True  # a module that is imported whole, under any name
    if export.member and _may_be_called(data, export.member.encode(), plain_call):
        return True
    for at in offsets_of(data, name):
        line = _line_before(data, at)
        if data[at + len(name) : at + len(name) + 40].split()[:1] == [b"as"]:
            return True
        # A subclass or an instance at the top of the module has the member too.
        if export.member and line[:1] not in b" \t" and not line.startswith(_IMPORT_LINE + _DEFINITION):
            return True
        # So has what a plain function gives.
        if export.member and re.compile(_GIVING).fullmatch(line):
            return True
    return not export.member and _may_be_called(data, name, plain_call)


def _may_be_called(data: bytes, word: bytes, plain_call: tuple[int, tuple[str, ...]] | None) -> bool:
    for at in offsets_of(data, word):
        end = at + len(word)
        if data[end : end + 1] == b"(":
            if plain_call and is_plain_call(data, end, *plain_call):
                continue
            return True
        is_in_text = data[end : end + 1] in (b'"', b"'") and data[at - 1 : at] != data[end : end + 1]
        if not is_in_text and may_matter(data, at + 1, end, _INDIRECT_CALLS):
            if not _line_before(data, at).lstrip().startswith(_IMPORT_LINE) and not _is_listed_import(
                data, at
            ):
                return True
    return False


def _line_before(data: bytes, at: int) -> bytes:
    return data[max(at - 200, 0) : at].replace(b"\r", b"\n").rpartition(b"\n")[2]


def _is_listed_import(data: bytes, at: int) -> bool:
    """In an import that has one name on each line."""
    start = data.rfind(b"import ", max(at - 2000, 0), at)
    return (
        start >= 0 and re.compile(rb"import (?:type )?[({][\w\s,$]*").fullmatch(data, start, at) is not None
    )
