"""Editing what commas part: arguments, keywords, array items and properties. Comments and layout stay.

A `container` is a call, or an array, list, object or dictionary written with its brackets.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.fix.edits import (
    Change,
    delete,
    indent_at,
    insert,
    newline_of,
    next_line,
    starts_line,
)

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree


def append_item(container: Node, text: str) -> list[Change]:
    """`f(a)` becomes `f(a, text)`."""
    tree, brackets = container.tree, _brackets(container)
    if items := _items(brackets):
        return insert_after(tree, items[-1], text)
    pad = " " if brackets.type == "object" and brackets.end_byte - brackets.start_byte == 2 else ""
    return [insert(tree, brackets.start_byte + 1, pad + text + pad)]


def prepend_item(container: Node, text: str) -> list[Change]:
    """`{ a }` becomes `{ text, a }`."""
    tree, brackets = container.tree, _brackets(container)
    if not (items := _items(brackets)):
        return append_item(container, text)
    offset = next_line(tree, brackets.start_byte + 1)
    if offset is not None and starts_line(tree, items[0].start_byte):  # above any comment on the first item
        return [insert(tree, offset, f"{indent_at(tree, items[0].start_byte)}{text},{newline_of(tree)}")]
    return [insert(tree, items[0].start_byte, text + ", ")]


def delete_item(container: Node, value: Node) -> list[Change]:
    """Takes out the argument, keyword or property that holds `value`, with its comma."""
    items = _items(_brackets(container))
    return remove(container.tree, next(raw for raw in items if raw.start_byte <= value.start < raw.end_byte))


def insert_after(tree: Tree, item: RawNode, text: str) -> list[Change]:
    comma = _comma_beside(item, "next_sibling")
    offset = next_line(tree, (comma or item).end_byte)
    if offset is None or not starts_line(tree, item.start_byte):
        return [insert(tree, item.end_byte, ", " + text)]
    line = indent_at(tree, item.start_byte) + text + ("," if comma else "") + newline_of(tree)
    return [*([] if comma else [insert(tree, item.end_byte, ",")]), insert(tree, offset, line)]


def remove(tree: Tree, item: RawNode) -> list[Change]:
    before, after = _comma_beside(item, "prev_sibling"), _comma_beside(item, "next_sibling")
    start, end, code = item.start_byte, item.end_byte, tree.code
    if not (comma := after or before):
        return [delete(tree, start, end)]
    if comma is after and not code[end : comma.start_byte].strip():
        end = comma.end_byte
        if next_line(tree, end) is not None and not starts_line(tree, item.start_byte):
            return [delete(tree, len(code[:start].rstrip(b" ")), end)]
        return [delete(tree, start, end + code.startswith(b" ", end))]
    if comma is before and not code[comma.end_byte : start].strip():
        return [delete(tree, comma.start_byte, end)]
    return [delete(tree, *comma.byte_range), delete(tree, start, end)]  # a comment stands between them


def _brackets(container: Node) -> RawNode:
    return container.raw.child_by_field_name("arguments") or container.raw


def _items(brackets: RawNode) -> list[RawNode]:
    return [raw for raw in brackets.named_children if not raw.is_extra]


def _comma_beside(item: RawNode, direction: str) -> RawNode | None:
    raw: RawNode | None = getattr(item, direction)
    while raw and raw.is_extra:
        raw = getattr(raw, direction)
    return raw if raw and raw.type == "," else None
