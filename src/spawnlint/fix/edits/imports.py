"""Naming something from another module, and dropping an import that nothing uses any more."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.fix.edits import Change, delete, lists, statement_of
from spawnlint.fix.edits.header import Header
from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of, last_name, parts_of

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

_SPECIFIERS = ("import_specifier", "pair_pattern", "aliased_import", "dotted_name")


def imported(at: Node, module: str, name: str) -> tuple[str, list[Change]]:
    """How code at `at` can name `name` of a standard module, and the changes that import it if need be.

    `imported(call, "shlex", "quote")` gives `shlex.quote`, or `quote` where the file imports that.
    """
    tree, is_python = at.tree, at.tree.language.name == "python"
    visible = {path: bound for bound, path in imports_naming(tree, module) if is_visible(bound, at)}
    if bound := visible.get(f"{module}.{name}"):
        return bound.text, []
    if bound := visible.get(module):
        return f"{bound.text}.{name}", []
    if not is_python and (siblings := [each for path, each in visible.items() if path.startswith(module)]):
        return add_beside(siblings[-1], name)
    if not is_python:
        alias = free_name(tree, name)
        added = Header(tree).add_javascript(name, alias, "node:" + module, uses_import=uses_import(tree))
        return alias, [added]
    alias = free_name(tree, module)
    return f"{alias}.{name}", [
        Header(tree).add_python(f"import {module}" + f" as {alias}" * (alias != module))
    ]


def add_beside(sibling: Node, name: str) -> tuple[str, list[Change]]:
    """Imports `name` in the list that binds `sibling`."""
    alias, item = free_name(sibling.tree, name), _specifier(sibling)
    renamed = f"{name}{' as ' if sibling.parent.type != 'object_pattern' else ': '}{alias}"
    changes = lists.insert_after(sibling.tree, item, name if alias == name else renamed)
    return alias, [Change(change.region, change.text, True) for change in changes]


def unused_import(tree: Tree, word: str) -> list[Change]:
    """Removes the import of `word` if that is its only mention."""
    uses = mentions(tree, word)
    if len(uses) != 1 or not (binder := binder_of(bound := uses[0])):
        return []
    names = [each for each, _ in _bound_by(binder)]
    statement = statement_of(binder)
    if bound not in names or statement.type == "export_statement":
        return []
    if len(names) > 1 or (binder is not statement and len(statement.children()) > 1):
        return lists.remove(tree, _specifier(bound) if len(names) > 1 else binder.raw)
    is_needed_as_body = tree.language.name == "python" and statement.parent.raw.named_child_count == 1
    if is_needed_as_body or statement.parent.type == "ERROR":
        return []
    return [delete(tree, statement.start, statement.end)]


def imports_naming(tree: Tree, word: str) -> Iterator[tuple[Node, str]]:
    """Each name bound by an import or `require` in which `word` occurs, and its dotted path."""
    for node in tree.nodes_of(word, tree.root):
        binders = (each for each in node.ancestry() if isinstance(each.form, forms.Import | forms.Assign))
        if binder := next(binders, None):
            yield from _bound_by(binder)


def is_visible(bound: Node, at: Node) -> bool:
    """Whether an imported name is sure to mean that import at `at`."""
    statement = statement_of(bound)
    if statement.text.startswith("import type ") or any(
        raw.type == "type" for raw in _specifier(bound).children
    ):
        return False
    is_only_binding = all(each is bound or not binder_of(each) for each in mentions(at.tree, bound.text))
    is_hoisted = statement.type == "import_statement" and at.tree.language.name == "javascript"
    return is_only_binding and statement.parent.contains(at) and (is_hoisted or bound.start < at.start)


def free_name(tree: Tree, name: str) -> str:
    free, number = name, 1
    while mentions(tree, free):
        number += 1
        free = f"{name}{'_' * (tree.language.name == 'python')}{number}"
    return free


def uses_import(tree: Tree) -> bool:
    """Whether a JavaScript file is written as an ES module."""
    if tree.source.path.endswith((".mjs", ".mts")) or tree.source.container:
        return True
    nodes = (node for word in ("import", "export") for node in tree.nodes_of(word, tree.root))
    return any(
        node.type == "meta_property"
        or (node.type in ("import_statement", "export_statement") and "= require(" not in node.text[:200])
        for node in nodes
    )


def mentions(tree: Tree, word: str) -> list[Node]:
    return [
        node
        for node in tree.nodes_of(word, tree.root)
        if isinstance(node.form, forms.Name) or node.type == "type_identifier"
    ]


def _bound_by(binder: Node) -> list[tuple[Node, str]]:
    form = binder.form
    if isinstance(form, forms.Import):
        return [(name, name.form.path) for name in form.names if isinstance(name.form, forms.Imported)]
    if not isinstance(form, forms.Assign) or not form.value or binder.type != "variable_declarator":
        return []
    call = form.value.form
    if not isinstance(call, forms.Call) or last_name(call.callee) != "require" or not call.arguments:
        return []
    if not isinstance(specifier := call.arguments[0].form, forms.Literal):
        return []
    module, pattern = binder.tree.language.module_path(str(specifier.value)), form.target.form
    if not isinstance(pattern, forms.Mapping):
        return [] if parts_of(form.target) else [(form.target, module)]
    is_plain = all(isinstance(entry.value.form, forms.Name) for entry in pattern.entries)
    return [(entry.value, f"{module}.{entry.key}") for entry in pattern.entries if is_plain]


def _specifier(bound: Node) -> RawNode:
    """The item of an import's list that binds a name, such as `a as b`."""
    raw = bound.raw
    while raw.parent and raw.parent.type in _SPECIFIERS:
        raw = raw.parent
    return raw
