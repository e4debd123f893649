"""Python, as a `spawnlint.syntax.language.Language`."""

from spawnlint.syntax.python.exports import exports_named, names_exported_by, star_imports, whole_exports
from spawnlint.syntax.python.library import (
    builtins,
    compiler_helper,
    constructor,
    functions,
    methods,
    module_path,
)
from spawnlint.syntax.python.lowering import function_types, lowerings, skipped_types, wrappers
from spawnlint.syntax.python.parsing import (
    is_whole,
    member_starts,
    mend,
    parsers,
    restarts,
    statement_starts,
)
from spawnlint.syntax.python.scoping import (
    declaring_scope,
    definition_start,
    is_public,
    may_be_rebound_inside,
    may_bind,
    scopes_around,
)

name = "python"

__all__ = [
    "builtins",
    "compiler_helper",
    "constructor",
    "declaring_scope",
    "definition_start",
    "exports_named",
    "function_types",
    "functions",
    "is_public",
    "is_whole",
    "lowerings",
    "may_be_rebound_inside",
    "may_bind",
    "member_starts",
    "mend",
    "methods",
    "module_path",
    "name",
    "names_exported_by",
    "parsers",
    "restarts",
    "scopes_around",
    "skipped_types",
    "star_imports",
    "statement_starts",
    "whole_exports",
    "wrappers",
]
