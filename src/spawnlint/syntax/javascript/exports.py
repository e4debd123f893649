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
    clause = node if node.type in ("export_specifier", "namespace_export") else node.parent
    if clause.type in ("export_specifier", "namespace_export"):
        words = clause.text.split()
        specifier = _source_of(clause.ancestry()[-1])
        if words[-1].strip("'\"") == name and words[0] != "type":
            if specifier:
                yield forms.Imported(name, specifier, "" if words[0][0] == "*" else words[0])
            else:
                yield from clause.children()[:1]
    elif node.type == "export_statement":
        if name == "default" and (value := node.field("declaration") or node.field("value")):
            yield value
    elif (access := access_at(node, name)) and isinstance(access.form, forms.Member):
        if _is_exports(access.form.target):
            yield from _assigned_to(access)
    elif isinstance(node.form, forms.Name) and node.form.name == name and (binder := binder_of(node)):
        statement = binder.parent.parent if binder.type == "variable_declarator" else binder.parent
        is_parameter = isinstance(binder.form, forms.Function) and node is not binder.form.name
        if statement.type == "export_statement" and not is_parameter and not _is_default(statement):
            yield node


def whole_exports(tree: Tree) -> list[Node]:
    """What is given to `module.exports`, or to TypeScript's `export =`."""
    found = []
    for match in re.finditer(rb"export(?:s\s*=(?!=)| =)", tree.code):
        node = tree.at(match.start())
        if node.type == "export_statement":
            found += node.children()[:1]
        elif (access := access_at(node, "exports")) and _is_exports(access):
            found += _assigned_to(access)
    return found


def star_imports(tree: Tree) -> list[str]:
    statements = (tree.at(match.start()) for match in re.finditer(rb"export\s*\*\s*from\b", tree.code))
    return [source for each in statements if each.type == "export_statement" and (source := _source_of(each))]


def names_exported_by(node: Node, child: Node) -> Iterator[str]:
    """The names under which `node`, if it is an export, offers the `child` inside it."""
    if node.type == "export_specifier":
        yield node.text.split()[-1]
    elif node.type == "export_statement" and child is node.field("source"):
        yield from (each.text.split()[-1] for clause in node.children()[:-1] for each in clause.children())
    elif node.type == "export_statement":
        yield from ["default"] if _is_default(node) else []
    elif isinstance(form := node.form, forms.Assign) and _is_exports(form.target):
        yield from [] if isinstance(child.form, forms.Mapping) else ["default"]


def _is_default(statement: Node) -> bool:
    return any(raw.type in ("default", "=") for raw in statement.raw.children)


def _source_of(statement: Node) -> str:
    source = statement.field("source")
    return str(source.form.value) if source and isinstance(source.form, forms.Literal) else ""


def _is_exports(node: Node) -> bool:
    form = node.form
    return last_name(node) == "exports" and (
        not isinstance(form, forms.Member) or last_name(form.target) == "module"
    )


def _assigned_to(target: Node) -> list[Node]:
    form = target.parent.form
    return [form.value] if isinstance(form, forms.Assign) and form.target is target and form.value else []
