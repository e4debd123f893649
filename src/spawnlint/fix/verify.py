"""Parsing edited text again before it is written."""

from __future__ import annotations

import ast
import warnings
from typing import TYPE_CHECKING

from spawnlint.syntax.languages import language_named
from spawnlint.syntax.parsing import errors_in
from spawnlint.syntax.tree import Tree

if TYPE_CHECKING:
    from spawnlint.source.text import Source


def still_parses(old: Source, new: Source) -> bool:
    """Whether `new` has no error that `old` did not have."""
    if old.language == "python":
        # tree-sitter forgives too much. It is left to judge syntax that is newer than this interpreter.
        if (is_valid := _is_python(new)) or _is_python(old):
            return is_valid
    return not (errors := _error_count(new)) or errors <= _error_count(old)


def _error_count(source: Source) -> int:
    tree = Tree(source, language_named(source.language), whole=True)
    return sum(len(errors_in(part)) for part in tree.parts() if part.has_error)


def _is_python(source: Source) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.data.decode(errors="replace"))
            compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)  # which runs nothing
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
