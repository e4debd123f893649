"""Where Python looks a name up, and where a write declares it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from spawnlint.syntax.forms import Function, Node

_COMPREHENSIONS = (
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
)
_SCOPES = frozenset({"function_definition", "lambda", "class_definition", *_COMPREHENSIONS})
_BINDING_LINE = re.compile(rb"[ \t]*(?:import|from|global)\b")
_ASSIGNED = re.compile(rb"[ \t]*(?::[^=\n]+)?=(?!=)")
_DEFINITION_LINE = re.compile(rb"(?s).*\n(?=[^\s#)\]])(def |class |async def )?")


def _scopes_above(node: Node) -> Iterator[Node]:
    is_nearest, inner = True, node
    while inner.depth:
        scope = inner.parent
        if scope.type in _SCOPES and _is_inside(scope, inner, node):
            # Code in a method does not see the names of its class.
            if is_nearest or scope.type != "class_definition":
                yield scope
            is_nearest = False
        inner = scope
    yield inner


def _is_inside(scope: Node, child: Node, name: Node) -> bool:
    """A definition's own name, defaults, annotations and bases belong to the scope around it."""
    if scope.type in _COMPREHENSIONS or child.end == scope.end:
        return True
    form = scope.form
    return isinstance(form, Function) and (
        child is form.receiver
        or (child in form.parameters and name.start - child.start <= 2 and _leads(name, child))
    )


def _leads(name: Node, parameter: Node) -> bool:
    return not name.tree.code[parameter.start : name.start].strip(b"* ")


def _outer_keyword(name: Node, scope: Node) -> str | None:
    """`global_statement` or `nonlocal_statement`, where the scope has one for this name."""
    tree = name.tree
    for keyword in ("global", "nonlocal"):
        for statement in tree.nodes_of(keyword, scope):
            if (
                statement.type == f"{keyword}_statement"
                and statement.owner is scope
                and tree.find(name.text, statement)
            ):
                return keyword
    return None


def scopes_around(name: Node) -> Iterator[Node]:
    for scope in _scopes_above(name):
        if scope.type == "function_definition" and _outer_keyword(name, scope) == "global":
            yield name.tree.root
            return
        yield scope


def declaring_scope(target: Node) -> Node | None:
    is_walrus = target.parent.type == "named_expression"
    scope = next(
        scope for scope in scopes_around(target) if not (is_walrus and scope.type in _COMPREHENSIONS)
    )
    return None if scope.type == "function_definition" and _outer_keyword(target, scope) else scope


def may_bind(code: bytes, start: int, end: int, at_top_level: bool) -> bool:
    line = code.rfind(b"\n", max(start - 200, 0), start) + 1 or max(start - 200, 0)
    following = code[end : end + 1]
    if code[start - 1 : start] == b".":
        return False
    if following in (b".", b"(", b"["):
        return code.endswith((b"import ", b", ") if following == b"." else (b"def ", b"class "), line, start)
    if not at_top_level or code[line] not in b" \t" or _BINDING_LINE.match(code, line):
        return True
    is_assigned = not code[line:start].strip() and _ASSIGNED.match(code, end)
    header = _DEFINITION_LINE.match(code, max(line - 20_000, 0), line)
    return bool(is_assigned or not (header and header[1]) or b"global " + code[start:end] in code)


def is_public(function: Node) -> bool:
    form = function.form
    is_named = isinstance(form, Function) and form.name and not form.name.text.startswith("_")
    return bool(is_named) and not function.owner.depth
