"""Running tree-sitter on part of a file, and getting past what it cannot read."""

from __future__ import annotations

from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING, cast

import tree_sitter
from tree_sitter import Parser, Range

if TYPE_CHECKING:
    from importlib.abc import Loader

    from tree_sitter import Node as RawNode

    from spawnlint.model import Span
    from spawnlint.syntax.language import Language


def parser_for(package: str, function: str) -> Parser:
    """Loads a grammar's binding alone. The package around it takes a fifth of a short run to import."""
    if not (spec := find_spec(package)):
        raise ModuleNotFoundError(f"{package} is not installed")
    binding = cast(ModuleSpec, PathFinder.find_spec(f"{package}._binding", spec.submodule_search_locations))
    module = module_from_spec(binding)
    cast("Loader", binding.loader).exec_module(module)
    return Parser(tree_sitter.Language(getattr(module, function)()))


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
