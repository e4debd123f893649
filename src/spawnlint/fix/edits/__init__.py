"""What rules build their fixes from. Nothing here reads the disk or changes a file.

This module edits plain text and statements, `lists` arguments and properties, and `imports` imports.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.source.text import Region

if TYPE_CHECKING:
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

_REST_OF_LINE = rb"(?:[ \t;]|/\*(?:[^*\n]|\*(?!/))*\*/)*+(?:(?:#|//).*)?\r?\n"
_BLOCKS = ("block", "statement_block", "switch_case", "switch_default")


class Change:
    """New text for a region. Several fixes may ask for a change that `is_shared`, and it is made once."""

    __slots__ = ("is_shared", "region", "text")

    def __init__(self, region: Region, text: str, is_shared: bool = False) -> None:
        self.region, self.text, self.is_shared = region, text, is_shared


def insert(tree: Tree, offset: int, text: str, is_shared: bool = False) -> Change:
    return Change(Region(tree.source, offset, offset), text, is_shared)


def replace(node: Node, text: str) -> Change:
    return Change(node.region, text)


def delete(tree: Tree, start: int, end: int) -> Change:
    """Takes the whole line where nothing else is on it."""
    code, first = tree.code, line_start(tree, start)
    rest = re.compile(rb"[ \t]*(?:\r?\n|\Z)").match(code, end)
    if rest and not code[first:start].strip():
        start, end = first, rest.end()
    return Change(Region(tree.source, start, end), "")


def surround(node: Node, before: str, after: str) -> tuple[Change, Change]:
    return insert(node.tree, node.start, before), insert(node.tree, node.end, after)


def statement_of(node: Node) -> Node:
    return next(each for each in node.ancestry() if each.parent.type in _BLOCKS or not each.parent.depth)


def insert_statement_after(node: Node, text: str) -> Change:
    """Puts `text`, which has no semicolon, after the statement that `statement_of(node)` gives."""
    tree, statement = node.tree, statement_of(node)
    # Where semicolons are left out, one that starts the next line still belongs to this statement.
    end = [raw for raw in statement.raw.children if raw.type != ";" and not raw.is_extra][-1].end_byte
    is_closed = tree.code.endswith(b";", 0, statement.end)
    starts_line = not tree.code[line_start(tree, statement.start) : statement.start].strip()
    if starts_line and (offset := next_line(tree, end)) is not None:
        semicolon = ";" if tree.code[end:offset].lstrip().startswith(b";") else ""
        return insert(tree, offset, indent_at(tree, statement.start) + text + semicolon + newline_of(tree))
    return insert(tree, statement.end, f" {text};" if is_closed else f"; {text}")


def string(tree: Tree, text: str) -> str:
    """A literal for `text`, in the quotes that the file uses most."""
    quote = "'" if tree.code.count(b"'") > tree.code.count(b'"') else '"'
    other = "'\""[quote == "'"]
    quote = other if quote in text and other not in text else quote
    escaped = text.replace("\\", "\\\\").replace(quote, "\\" + quote).replace("\n", "\\n")
    return quote + re.sub(r"[\0-\x1f\x7f\u2028\u2029]", lambda at: f"\\u{ord(at[0]):04x}", escaped) + quote


def newline_of(tree: Tree) -> str:
    line_end = re.search(rb"\r\n?|\n", tree.source.data)
    return line_end[0].decode() if line_end else "\n"


def line_start(tree: Tree, offset: int) -> int:
    return tree.source.line_starts[tree.source.line_of(offset) - 1]


def next_line(tree: Tree, offset: int) -> int | None:
    """The start of the next line, unless more code follows on this one."""
    rest = re.compile(_REST_OF_LINE).match(tree.code, offset)
    return rest.end() if rest else None


def indent_at(tree: Tree, offset: int) -> str:
    before = tree.source.data[line_start(tree, offset) : offset]
    return before[: len(before) - len(before.lstrip(b" \t"))].decode()


def starts_line(tree: Tree, offset: int) -> bool:
    return not tree.code[line_start(tree, offset) : offset].strip()
