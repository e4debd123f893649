"""Where JavaScript looks a name up, and where a declaration puts it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from spawnlint.syntax.forms import Function, Node
from spawnlint.syntax.javascript.lowering import CLASS_TYPES, function_types
from spawnlint.syntax.targets import binder_of

_BLOCKS = frozenset({"statement_block", "switch_body", "for_statement", "for_in_statement", "catch_clause"})
_NAMED_EXPRESSIONS = ("function_expression", "generator_function", "class")
_ASSIGNED = re.compile(rb"\s*(?:\|\||\?\?|&&|\+)?=(?![=>])|[^\n=;(]{0,200}[\]}]\s*=(?![=>])")

definition_start = (
    rb"(?:export )?(?:async )?(?:function|class) "
    rb"|(?:export )?(?:const|let|var) [\w$]+\b.{0,300}(?:=>|\bfunction\b|\bclass\b|\(\{)"
)


def scopes_around(name: Node) -> Iterator[Node]:
    scope = name
    while scope.depth:
        scope = scope.parent
        # A function's body is one scope with its parameters.
        is_block = scope.type in _BLOCKS and scope.parent.type not in function_types
        if is_block or scope.type in function_types or scope.type == "class" or not scope.depth:
            yield scope


def declaring_scope(target: Node) -> Node | None:
    binder = binder_of(target)
    if binder is None:
        return None
    if binder.type == "import_statement":
        return target.tree.root
    if binder.type in ("variable_declarator", "enum_declaration"):
        is_hoisted = binder.parent.type == "variable_declaration"
        return binder.owner if is_hoisted else next(scopes_around(binder))
    if binder.type == "for_in_statement":
        kind = binder.raw.child_by_field_name("kind")
        return kind and (binder.owner if kind.type == "var" else binder)
    if binder.type in function_types or binder.type in CLASS_TYPES:
        is_parameter = isinstance(form := binder.form, Function) and target is not form.name
        return binder if is_parameter or binder.type in _NAMED_EXPRESSIONS else next(scopes_around(binder))
    return binder if binder.type == "catch_clause" else None


def may_bind(code: bytes, start: int, end: int, is_in_definition: bool) -> bool:
    following = code[end : end + 1]
    if following in (b".", b"[") or (code.endswith(b".", 0, start) and not code.endswith(b"...", 0, start)):
        return False
    if code.endswith((b"new ", b"instanceof ", b"typeof ", b"${"), 0, start):
        return following in b" =" and _ASSIGNED.match(code, end) is not None
    if following in (b"(", b"<"):
        return code[max(start - 20, 0) : start].rstrip().endswith((b"function", b"class", b"*", b"/"))
    return not is_in_definition or _ASSIGNED.match(code, end) is not None


def may_be_rebound_inside(code: bytes, word: bytes) -> bool:
    return False


def is_public(function: Node) -> bool:
    if function.parent.type == "class_body":
        # Its instances can leave the file in too many ways to follow.
        is_private = function.tree.code.startswith((b"#", b"_", b"private "), function.start)
        return not is_private and (function.tree.has("export") or function.tree.has("exports"))
    definition = function
    if definition.parent.type == "variable_declarator":
        definition = definition.parent.parent
    return definition.parent.type == "export_statement"
