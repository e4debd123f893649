"""Parsing edited text again before it is written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.syntax.languages import language_named
from spawnlint.syntax.parsing import errors_in
from spawnlint.syntax.tree import BadCut, Tree

if TYPE_CHECKING:
    from spawnlint.model import Span
    from spawnlint.source.text import Source

_MOST_BRACKETS = 50  # libcst's parser recurses without a limit
_LONGEST_CALL = 2000


def still_parses(old: Source, new: Source, changed: list[Span]) -> bool:
    """Whether `new` has no error that `old` did not have. `changed` are spans of `new`."""
    try:
        return _still_parses(old, Tree(new, language_named(new.language)), changed)
    except BadCut:
        return _still_parses(old, Tree(new, language_named(new.language), whole=True), changed)


def _still_parses(old: Source, tree: Tree, changed: list[Span]) -> bool:
    if any(tree.part_at(start).has_error for start, _ in changed):
        if _error_count(tree.source) > _error_count(old):
            return False
    return old.language != "python" or _is_strict_python("\n".join(dict.fromkeys(_pieces(tree, changed))))


def _error_count(source: Source) -> int:
    return sum(
        len(errors_in(part)) for part in Tree(source, language_named(source.language), whole=True).parts()
    )


def _pieces(tree: Tree, changed: list[Span]) -> Iterator[str]:
    """The changed code as statements: tree-sitter forgives too much, and libcst is too slow for a file."""
    for start, end in changed:
        if b" import " in tree.code[start:end]:  # it must fit with all above it
            yield tree.code[:end].decode()
            continue
        calls = [node for node in tree.at(end - 1).ancestry() if node.type == "call"]
        for call in reversed(calls[:2]):  # the whole call if it is small, or else the wrapper
            if call.end - call.start <= _LONGEST_CALL and sum(map(call.text.count, "([{")) <= _MOST_BRACKETS:
                yield f"({call.text})"
                break


def _is_strict_python(text: str) -> bool:
    import libcst

    try:
        libcst.parse_module(text)
    except (libcst.ParserSyntaxError, libcst.CSTValidationError, RecursionError):
        return False
    return True
