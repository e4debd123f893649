"""What Python's import statements bind."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.syntax import forms
from spawnlint.syntax.forms import Form, Node
from spawnlint.syntax.shared import first_child

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode


def dotted(node: Node, raw: RawNode) -> str:
    return "".join(node.tree.code[raw.start_byte : raw.end_byte].decode().replace("\\", "").split())


def import_bindings(statement: Node) -> list[tuple[Node, forms.Imported]]:
    raw_module = statement.raw.child_by_field_name("module_name")
    module = dotted(statement, raw_module) if raw_module else ""
    bindings = []
    for raw in statement.raw.children_by_field_name("name"):
        imported, alias = raw.child_by_field_name("name"), raw.child_by_field_name("alias")
        if bound := alias or first_child(raw):
            name, path = dotted(statement, bound), dotted(statement, imported or bound)
            form = forms.Imported(name, module, path) if module else forms.Imported(name, path)
            bindings.append((statement.adopt(bound), form))
    return bindings


def import_statement(node: Node) -> Form:
    module = node.raw.child_by_field_name("module_name")
    is_star = module and node.text.endswith("*")
    star_from = dotted(node, module) if module and is_star else None
    return forms.Import([name for name, _ in import_bindings(node)], star_from)
