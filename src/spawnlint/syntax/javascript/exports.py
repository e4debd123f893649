"""What a module of JavaScript or TypeScript exports, in ESM and in CommonJS."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.syntax import forms
from spawnlint.syntax.targets import access_at, binder_of, last_name

if TYPE_CHECKING:
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

_CLAUSES = ("export_specifier", "namespace_export")


def exports_named(tree: Tree, name: str) -> list[Node | forms.Imported]:
    """The variables and expressions that are exported under a name, or the imports passed on under it."""
    found: list[Node | forms.Imported] = []
    code = tree.code
    for offset in tree.find(name, tree.root):
        if code[offset + len(name) : offset + len(name) + 1] == b"." or (
            code.endswith(b".", 0, offset) and not code.endswith(b"exports.", 0, offset)
        ):
            continue
        is_commonjs = code.endswith((b"exports.", b"exports['", b'exports["'), 0, offset)
        if is_commonjs or not tree.shortcuts or not tree.outline.is_in_definition(offset):
            found += _exports_at(tree.at(offset), name)
    return found


def _exports_at(node: Node, name: str) -> Iterator[Node | forms.Imported]:
    above = node.ancestry()
    if clause := next((each for each in above[:3] if each.type in _CLAUSES), None):
        own, statement = clause.field("name"), above[-1]
        if _exported_as(clause) != name or statement.type != "export_statement":
            return
        if specifier := _source_of(statement):
            yield forms.Imported(name, specifier, _word(own) if own else "")
        elif own:
            yield own
    elif node.type == "export_statement":
        if name == "default" and (value := node.field("declaration") or node.field("value")):
            yield value
    elif (access := access_at(node, name)) and isinstance(access.form, forms.Member):
        if is_exports(access.form.target):
            yield from _assigned_to(access)
    elif isinstance(node.form, forms.Name) and node.form.name == name and (binder := binder_of(node)):
        statement = binder.parent.parent if binder.type == "variable_declarator" else binder.parent
        is_parameter = isinstance(binder.form, forms.Function) and node is not binder.form.name
        is_exported = statement is above[-1] and statement.type == "export_statement"
        if is_exported and not is_parameter and not _is_default(statement):
            yield node


def _word(node: Node) -> str:
    return str(node.form.value) if isinstance(node.form, forms.Literal) else node.text


def _exported_as(clause: Node) -> str:
    return _word(clause.adopt(clause.raw.children[-1]))


def whole_exports(tree: Tree) -> list[Node]:
    """What stands for the module: what `module.exports` or `export =` is given, or `exports` is filled from.

    A variable counts in place of its first value, since members may be added to it later.
    """
    found = []
    for match in re.finditer(rb"export(?:s\b(?![.\[])| =)", tree.code):
        node = tree.at(match.start())
        if node.type == "export_statement":
            found += node.children()[:1]
        elif is_exports(exports := access_at(node, "exports") or node):
            whole = exports.parent if (assigned := _assigned_to(exports)) else exports
            match whole.parent.form:
                case forms.Assign(target=alias, value=value) if value is whole and not is_exports(alias):
                    found.append(alias)
                case forms.Call(callee=callee, arguments=[first, *sources]) if first is whole:
                    found += sources if last_name(callee) == "assign" else []
                case _:
                    found += assigned
    return found


def star_imports(tree: Tree) -> list[str]:
    statements = (
        tree.at(match.start()) for match in re.finditer(rb"export\s*(?:/\*.*?\*/\s*)?\*", tree.code)
    )
    return [
        _source_of(each)
        for each in statements
        if each.type == "export_statement" and each.children()[:1] == [each.field("source")]
    ]


def names_exported_by(node: Node, child: Node) -> Iterator[str]:
    """The names under which `node`, if it is an export, offers the `child` inside it."""
    if node.type == "export_specifier":
        yield _exported_as(node)
    elif node.type == "export_statement" and child is node.field("source"):
        for part in node.children()[:-1]:
            yield from map(_exported_as, [part] if part.type in _CLAUSES else part.children())
    elif node.type == "export_statement":
        yield from ["default"] if _is_default(node) else []
    elif isinstance(form := node.form, forms.Assign) and is_exports(form.target):
        yield from [] if isinstance(child.form, forms.Mapping) else ["default"]


def _is_default(statement: Node) -> bool:
    return any(raw.type in ("default", "=") for raw in statement.raw.children)


def _source_of(statement: Node) -> str:
    source = statement.field("source")
    return str(source.form.value) if source and isinstance(source.form, forms.Literal) else ""


def is_exports(node: Node) -> bool:
    form = node.form
    return last_name(node) == "exports" and (
        not isinstance(form, forms.Member) or last_name(form.target) == "module"
    )


def _assigned_to(target: Node) -> list[Node]:
    form = target.parent.form
    return [form.value] if isinstance(form, forms.Assign) and form.target is target and form.value else []
