"""The top of a file, in either language: where a line can go, and which names are free."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.syntax.tree import Tree

_REST_OF_LINE = rb"(?:[ \t;]|/\*(?:[^*\n]|\*(?!/))*\*/)*+(?:(?:#|//).*)?\r?\n"
_ABOUT_THE_FILE = (
    rb"(?i)^#!|^///|coding[:=]|copyright|licen[cs]e|spdx|@ts-(?:no)?check|@flow|@jsx|@file|@module|@format"
    rb"|-environment|eslint-(?:env|disable(?!-))|mypy:|ruff:|flake8:|type: ignore|ignore-file"
)
_ABOUT_THE_NEXT_LINE = rb"^/\*\*|next-line|ignore|@ts-expect-error"


class Header:
    """The statements that a file starts with, for as long as they are of a kind."""

    def __init__(self, tree: Tree, belongs: Callable[[RawNode], bool]) -> None:
        self.tree = tree
        self.statements: list[RawNode] = []
        self.following: RawNode | None = None
        self._comments: list[RawNode] = []  # above the first statement
        for raw in _top_level(tree):
            if raw.type in ("comment", "hash_bang_line", "html_comment"):
                self._comments += [] if self.statements else [raw]
            elif belongs(raw):
                self.statements.append(raw)
            else:
                self.following = raw
                break
        line_end = re.search(rb"\r\n?|\n", tree.source.data)
        self.newline = line_end[0].decode() if line_end else "\n"

    def text(self, raw: RawNode) -> str:
        return text_of(self.tree, raw)

    def line_after(self, offset: int) -> int | None:
        """The start of the next line, unless more code follows on this one."""
        rest = re.compile(_REST_OF_LINE).match(self.tree.code, offset)
        return rest.end() if rest else None

    def top(self) -> int:
        """Above the first statement and its own comments; below those that speak for the whole file."""
        code = self.tree.code
        first = self.statements[0] if self.statements else self.following
        start = edge = first.start_byte if first else 0
        attached = []
        for comment in reversed(self._comments):
            if code.count(b"\n", comment.end_byte, edge) > 1:
                break
            attached.append(comment)
            edge = comment.start_byte
        is_banner = edge == 0 or re.search(_ABOUT_THE_FILE, code[edge:start])
        for comment in attached:
            text = code[comment.start_byte : comment.end_byte]
            if re.search(_ABOUT_THE_FILE, text) or (is_banner and not re.search(_ABOUT_THE_NEXT_LINE, text)):
                break
            start = comment.start_byte
        return start


def text_of(tree: Tree, raw: RawNode) -> str:
    return tree.code[raw.start_byte : raw.end_byte].decode(errors="replace")


def _top_level(tree: Tree) -> Iterator[RawNode]:
    offset = 0
    while offset < len(tree.code):
        part = tree.part_at(offset)
        if part.end_byte <= offset:
            return
        yield from part.named_children
        offset = part.end_byte


def free_name(tree: Tree, name: str, separator: str) -> str:
    free, number = name, 1
    while any("identifier" in node.type for node in tree.nodes_of(free, tree.root)):
        number += 1
        free = f"{name}{separator}{number}"
    return free


def is_only_called(tree: Tree, name: str, imported_by: RawNode) -> bool:
    """Whether an imported name is sure to mean the same everywhere in the file."""
    for offset in tree.find(name, tree.root):
        if not imported_by.start_byte <= offset < imported_by.end_byte:
            node = tree.at(offset)
            if "identifier" in node.type and node.parent.type not in ("call", "call_expression"):
                return False
    return True
