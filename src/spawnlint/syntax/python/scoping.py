"""Where Python looks a name up, and where a write declares it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from spawnlint.syntax.forms import Class, Function, Node

_COMPREHENSIONS = (
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
)
_SCOPES = frozenset({"function_definition", "lambda", "class_definition", *_COMPREHENSIONS})
_BINDING_WORDS = (b"import ", b"from ")
_ASSIGNED = re.compile(rb"[ \t]*=(?!=)")

definition_start = rb"(?:def|class|async def) "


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
        if not tree.has(keyword):
            continue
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


def may_bind(code: bytes, start: int, end: int, is_in_definition: bool) -> bool:
    following = code[end : end + 1]
    if code[start - 1 : start] == b".":
        return False
    if following in (b".", b"(", b"["):
        return code.endswith((b"import ", b", ") if following == b"." else (b"def ", b"class "), 0, start)
    if not is_in_definition:
        return True
    # Only `global` lets a function bind a name of the module. A plain assignment or import is looked at
    # all the same, in case the line that seemed to start the definition was inside a string.
    before = code[max(start - 80, 0) : start].rpartition(b"\n")[2].lstrip()
    return before.startswith(_BINDING_WORDS) or (not before and _ASSIGNED.match(code, end) is not None)


def may_be_rebound_inside(code: bytes, word: bytes) -> bool:
    return any(word in line for line in re.findall(rb"global (?:\\\r?\n|.)*", code))


def is_public(function: Node) -> bool:
    named = [node.form for node in function.ancestry() if isinstance(node.form, Function | Class)]
    names = [form.name.text if form.name else "_" for form in named]
    return not function.owner.depth and not any(name.startswith("_") and name != "__init__" for name in names)
