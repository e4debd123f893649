"""The syntax of one file, parsed part by part as the analysis asks for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.source import parseable
from spawnlint.syntax.forms import Node
from spawnlint.syntax.outline import Outline
from spawnlint.syntax.parsing import errors_in, parse, parse_damaged
from spawnlint.syntax.words import Words

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.model import Span
    from spawnlint.source import Source
    from spawnlint.syntax.language import Language


class BadCut(Exception):
    """The file parses whole but not in parts: start again with `whole=True`."""


class Tree:
    def __init__(self, source: Source, language: Language, *, whole: bool = False) -> None:
        self.source, self.language = source, language
        self.code = parseable(source.code)
        self.words = Words(self.code)
        self.is_damaged = False
        self.doubts: set[Span] = set()  # where the analysis needed code that did not parse
        self._parser = next(language.parsers(source.dialect))
        self._nodes: dict[int, Node] = {}
        self._located: dict[int, Node] = {}
        self._parts: dict[Span, RawNode] = {}
        self._outline: Outline | None = None
        self.root = Node(self, parse(self._parser, b"", (0, 0)), None)
        self.root.start, self.root.end = 0, len(self.code)
        if not (whole and self._parses_whole()):
            self._outline = Outline(self.code, language)

    def node(self, raw: RawNode, parent: Node) -> Node:
        wrappers = self.language.wrappers
        while (unwrap := wrappers.get(raw.type)) and (inner := unwrap(raw)):
            raw = inner
        node = self._nodes.get(raw.id)
        if node is None:
            node = self._nodes[raw.id] = Node(self, raw, parent)
        return node

    def at(self, start: int) -> Node:
        """The smallest node at an offset."""
        if node := self._located.get(start):
            return node
        raw: RawNode | None = self.part_at(start)
        assert raw
        goal = raw.named_descendant_for_byte_range(start, start + 1) or raw
        node, nodes, skipped = self.root, self._nodes, self.language.skipped_types
        # Going down finds every parent in one pass; tree-sitter would start at the top for each.
        while raw := raw.child_with_descendant(goal) if raw != goal else None:
            if known := nodes.get(raw.id):
                node = known
            elif raw.type not in skipped:
                node = nodes[raw.id] = Node(self, raw, node)
        self._located[start] = node
        return node

    def find(self, word: str, within: Node) -> list[int]:
        return self.words.find(word.encode(errors="replace"), within.start, within.end)

    def nodes_of(self, word: str, within: Node) -> list[Node]:
        """The node at each occurrence of a word, be it in code, a string or a comment."""
        return [self.at(offset) for offset in self.find(word, within)]

    def doubt(self, node: Node) -> None:
        """Note that `node` matters, in case it stands in code that did not parse."""
        if self.is_damaged and not node.raw.is_extra and "ERROR" in (node.type, node.parent.type):
            self.doubts.add(node.span)

    def doubt_inside(self, node: Node) -> None:
        """Note that all of `node` matters, but for the functions inside it."""
        for error in errors_in(node.raw):
            if not self._is_in_inner_function(error, node.raw):
                self.doubts.add(node.span)

    def part_at(self, offset: int) -> RawNode:
        span = self._outline.part_at(offset) if self._outline else self.root.span
        if span not in self._parts:
            raw = parse(self._parser, self.code, span)
            if raw.has_error:
                if not self.is_damaged and span != self.root.span and self._parses_whole():
                    raise BadCut
                self.is_damaged = True
                raw = parse_damaged(self.language, self.source.dialect, self.code, span, raw)
            self._parts[span] = raw
        return self._parts[span]

    def parts(self) -> list[RawNode]:
        """All of the file, parsed."""
        offset, parts = 0, []
        while offset < len(self.code):
            parts.append(self.part_at(offset))
            offset = self._outline.part_at(offset)[1] if self._outline else len(self.code)
        return parts

    def _parses_whole(self) -> bool:
        raw = parse(self._parser, self.code, self.root.span)
        self.is_damaged = raw.has_error
        if not self.is_damaged:
            self._parts[self.root.span] = raw
        return not self.is_damaged

    def _is_in_inner_function(self, raw: RawNode, outer: RawNode) -> bool:
        while (inner := outer.child_with_descendant(raw)) and inner != raw:
            if inner.type in self.language.function_types:
                return True
            outer = inner
        return False
