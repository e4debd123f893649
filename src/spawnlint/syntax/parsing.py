"""Running tree-sitter on part of a file, and getting past what it cannot read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Range

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode
    from tree_sitter import Parser

    from spawnlint.model import Span
    from spawnlint.syntax.language import Language


def parse(parser: Parser, code: bytes, *spans: Span) -> RawNode:
    # Only byte offsets are read from the tree, so rows and columns need not be right.
    parser.included_ranges = [Range((row, 0), (row + 1, 0), *span) for row, span in enumerate(spans)]
    return parser.parse(code).root_node


def parse_damaged(language: Language, dialect: str, code: bytes, span: Span, first: RawNode) -> RawNode:
    """The best reading of a part whose `first` parse has errors."""
    start, end = span
    mended = code[:start] + language.mend(code[start:end])
    best = first
    for parser in language.parsers(dialect):
        raw = parse(parser, mended, span)
        if not raw.has_error:
            return raw
        best = min(best, raw, key=_damage)
    return best


def errors_in(raw: RawNode) -> list[RawNode]:
    """The outermost nodes that are errors, or that the parser had to make up."""
    errors, pending = [], [raw]
    while pending:
        raw = pending.pop()
        if raw.is_error or raw.is_missing:
            errors.append(raw)
        elif raw.has_error:
            pending.extend(reversed(raw.children))
    return errors


def _damage(raw: RawNode) -> int:
    return sum(1 + error.end_byte - error.start_byte for error in errors_in(raw))
