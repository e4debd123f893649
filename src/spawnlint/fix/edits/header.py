"""The imports that a file starts with, and adding to them in the file's own style."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.fix.edits import Change, indent_at, insert, insert_statement_after, newline_of, next_line

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.syntax.tree import Tree

_ABOUT_THE_FILE = (
    rb"(?i)^#!|^///|coding[:=]|copyright|licen[cs]e|spdx|@ts-(?:no)?check|@flow|@jsx|@file|@module|@format"
    rb"|-environment|eslint-(?:env|disable(?!-))|mypy:|ruff:|flake8:|type: ignore|ignore-file"
)
_ABOUT_THE_NEXT_LINE = rb"^/\*\*|next-line|ignore|@ts-expect-error"
_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
_PLAIN_REQUIRE = (
    r"""(?:(?:const|let|var)\b[^=()]*=\s*)?require\((['"])[^'"]*\1\)(?:\.[\w$]+)*"""
    r"(?: as typeof import\([^()]*\))?\s*;?"
)
_OWN_MODULE = r"""['"]((?:[.~#]|@/)[^'"]*)['"]"""


class Header:
    """The docstring, directives and imports at the top: statements that run none of the file's own code."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.statements: list[RawNode] = []
        self.following: RawNode | None = None
        self._comments: list[RawNode] = []  # above the first statement
        for raw in top_level(tree):
            if raw.type in ("comment", "hash_bang_line", "html_comment"):
                self._comments += [] if self.statements else [raw]
            elif raw.type in _IMPORTS or is_string(raw) or re.fullmatch(_PLAIN_REQUIRE, self.text(raw)):
                self.statements.append(raw)
            else:
                self.following = raw
                break

    def text(self, raw: RawNode) -> str:
        return self.tree.source.text(raw.byte_range)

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

    def add_python(self, statement: str, *, is_own_module: bool = False) -> Change:
        """A standard module goes where isort would put it, and one of the project last, in a group apart."""
        tree, newline = self.tree, newline_of(self.tree)
        above = list(self.statements)
        while len(above) > 1 and is_string(above[-1]):
            above.pop()
        for index, raw in enumerate([] if is_own_module else above):
            if raw.type in _IMPORTS[:2] and (
                not self.text(raw).startswith("import ") or self.text(raw) > statement
            ):
                if not index or above[index - 1].type != "import_statement":
                    if not index or next_line(tree, above[index - 1].end_byte) is not None:
                        return insert(
                            tree, raw.start_byte if index else self.top(), statement + newline, True
                        )
                del above[index:]
                break
        if not above:
            return insert(tree, self.top(), statement + newline, True)
        if (offset := next_line(tree, above[-1].end_byte)) is None:
            return insert(tree, above[-1].end_byte, "; " + statement, True)
        is_apart = is_own_module and not self.text(above[-1]).startswith(statement.partition(".")[0])
        return insert(tree, offset, newline * is_apart + statement + newline, True)

    def add_javascript(self, name: str, alias: str, module: str, *, uses_import: bool) -> Change:
        texts = [self.text(raw) for raw in self.statements if not is_string(raw)]
        sample = "\n".join(texts) or self.tree.code.decode()
        quoted = re.search(r"""(?:from|import|require\()\s*(['"])""", sample)
        quote = quoted[1] if quoted and "'" not in module else '"'
        literal = quote + module.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote
        pad = "" if re.search(r"(?:import|const|let|var) ?\{[\w$]", sample) else " "
        names = name if alias == name else f"{name}{' as ' if uses_import else ': '}{alias}"
        if uses_import:
            return self._add_statement(f"import {{{pad}{names}{pad}}} from {literal}")
        keyword = "var" if texts and all(text.startswith("var") for text in texts) else "const"
        types = f" as typeof import({literal})" if self.tree.source.dialect == "typescript" else ""
        return self._add_statement(f"{keyword} {{{pad}{names}{pad}}} = require({literal}){types}")

    def _add_statement(self, statement: str) -> Change:
        tree, above = self.tree, None
        for raw in self.statements:
            # In an import cycle, one of the project's modules may call back before any later import has run.
            if not is_string(raw) and re.search(_OWN_MODULE, self.text(raw)):
                break
            above = raw
        if above:
            change = insert_statement_after(tree.at(above.start_byte), statement)
            return Change(change.region, change.text, True)
        first, offset = self.statements[0] if self.statements else self.following, self.top()
        assert first
        sample = tree.code[first.start_byte : first.end_byte] if self.statements else tree.code
        would_continue = tree.code[first.start_byte] in b"([`+-/<"
        semicolon = ";" if would_continue or re.search(rb"(?m);[ \t]*(?://.*)?\r?$", sample) else ""
        line_ends = newline_of(tree) * (1 if self.statements else 2)  # imports stand apart from the code
        return insert(tree, offset, statement + semicolon + line_ends + indent_at(tree, offset), True)


def top_level(tree: Tree) -> Iterator[RawNode]:
    offset = 0
    while offset < len(tree.code) and (part := tree.part_at(offset)).end_byte > offset:
        yield from part.named_children
        offset = part.end_byte


def is_string(raw: RawNode) -> bool:
    """A docstring or a directive."""
    if raw.type in ("expression_statement", "concatenated_string", "parenthesized_expression"):
        return all(child.is_extra or is_string(child) for child in raw.named_children)
    return raw.type == "string" and all(child.type != "interpolation" for child in raw.children)
