"""Noting where the analysis needed code that did not parse. An error anywhere else changes nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.syntax.forms import BLOCK, Node
from spawnlint.syntax.parsing import errors_in
from spawnlint.syntax.targets import call_of, member_of

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

_TYPES_ONLY = ("interface_declaration", "type_alias_declaration", "type_parameters", "type_annotation")


def note_damaged_token(node: Node) -> None:
    """`node` matters, in case the parser could not fit it in."""
    if node.tree.is_damaged and node.type != "comment" and "ERROR" in (node.type, node.parent.type):
        if not any(above.type in _TYPES_ONLY for above in node.ancestry()) or node.tree.code.startswith(
            b"(", node.end
        ):
            node.tree.damage.add(node.span)


def note_damage_in(node: Node) -> None:
    """All of `node` matters, but for the functions inside it."""
    if node.tree.is_damaged and _has_own_error(node):
        node.tree.damage.add(node.span)


def note_damaged_mention(node: Node, word: tuple[int, int]) -> None:
    """The name of a module or a spawn function matters, in case an error has made text of it."""
    if not node.tree.is_damaged:
        return
    note_damaged_token(node)
    if node.type in ("string_content", "string_fragment") and node.parent.raw.has_error:
        node.tree.damage.add(word)  # a string that never ends
    is_in_markup = any(above.type.startswith("jsx_") for above in node.ancestry()[:3])
    if is_in_markup and node.type == "property_identifier" and node.tree.code.startswith(b"(", node.end):
        note_damaged_callee(node)  # after a stray `<`, as in a merge conflict


def note_damaged_callee(node: Node) -> None:
    """`node` may name a spawn function, in case a broken statement hides the call."""
    if not node.tree.is_damaged:
        return
    while access := member_of(node):
        node = access
    call = call_of(node)
    if not (call and not call.raw.has_error) and _is_in_broken_statement(node):
        node.tree.damage.add((call or node).span)


def _is_in_broken_statement(node: Node) -> bool:
    while node.parent.depth and node.parent.form is not BLOCK:
        if node.parent.type == "ERROR":
            return True
        node = node.parent
    following = node.raw.next_sibling
    if following and following.is_error and b"\n" not in node.tree.code[node.end : following.start_byte]:
        return True
    return _has_own_error(node)


def _has_own_error(node: Node) -> bool:
    return any(not _is_in_inner_function(error, node) for error in errors_in(node.raw))


def _is_in_inner_function(raw: RawNode, node: Node) -> bool:
    outer = node.raw
    while (inner := outer.child_with_descendant(raw)) and inner != raw:
        if inner.type in node.tree.language.function_types:
            return True
        outer = inner
    return False
