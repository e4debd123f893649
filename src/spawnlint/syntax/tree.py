"""The syntax of one file, parsed part by part as the analysis asks for it."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING

from spawnlint.source.text import parseable
from spawnlint.syntax.bindings import Bindings
from spawnlint.syntax.forms import Node
from spawnlint.syntax.outline import Outline
from spawnlint.syntax.parsing import parse, parse_damaged
from spawnlint.syntax.words import Words

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.model import Span
    from spawnlint.source.text import Source
    from spawnlint.syntax.language import Language


class BadCut(Exception):
    """The file parses whole but not in parts: start again with `whole=True`."""

    def __init__(self, path: str) -> None:
        self.path = path


class Tree:
    def __init__(
        self, source: Source, language: Language, *, whole: bool = False, shortcuts: bool = True
    ) -> None:
        self.shortcuts, whole = shortcuts, whole or not shortcuts
        self.source, self.language = source, language
        self.code = parseable(source.code)
        self.words = Words(self.code)
        self.is_damaged = False
        self.damage: set[Span] = set()  # see `syntax.damage`
        self._parser = next(language.parsers(source.dialect))
        self._nodes: dict[int, Node] = {}
        self._located: dict[int, Node] = {}
        self._words_present: dict[str, bool] = {}
        self._parts: dict[Span, RawNode] = {}
        self._methods: dict[Span, tuple[list[int], Node]] = {}  # of a class that is parsed method by method
        self.outline = Outline(self.code, language)
        self.root = Node(self, parse(self._parser, b"", (0, 0)), None)
        self.root.start, self.root.end = 0, len(self.code)
        self.bindings = Bindings(self)
        self._cuts_classes = not whole
        self._is_cut = not (whole and self._parses_whole())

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
        top, parent = self._top_at(start)
        node = self._descend(top, parent, top.named_descendant_for_byte_range(start, start + 1) or top)
        self._located[start] = node
        return node

    def has(self, word: str) -> bool:
        if word not in self._words_present:
            self._words_present[word] = bool(self.find(word, self.root))
        return self._words_present[word]

    def find(self, word: str, within: Node) -> list[int]:
        return self.words.find(word.encode(errors="replace"), within.start, within.end)

    def nodes_of(self, word: str, within: Node) -> list[Node]:
        """The node at each occurrence of a word, be it in code, a string or a comment."""
        return [self.at(offset) for offset in self.find(word, within)]

    def part_at(self, offset: int) -> RawNode:
        """The top-level statements around an offset. A large class may lack some of its methods."""
        span = self._span_at(offset)
        if span not in self._parts and not (self._cuts_classes and self._parse_without_methods(span)):
            if self._parse(span).has_error and self.outline.refine(span):
                del self._parts[span]
                return self.part_at(offset)
        return self._parts[span]

    def parts(self) -> list[RawNode]:
        offset, parts = 0, []
        while offset < len(self.code):
            parts.append(self.part_at(offset))
            offset = self._span_at(offset)[1]
        return parts

    def _span_at(self, offset: int) -> Span:
        return self.outline.part_at(offset) if self._is_cut else self.root.span

    def _top_at(self, offset: int) -> tuple[RawNode, Node]:
        """The root of the parse that covers an offset, and the node that its children belong to."""
        top = self.part_at(offset)
        if self._methods and (span := self._span_at(offset)) in self._methods:
            cuts, body = self._methods[span]
            if 0 < (index := bisect_right(cuts, offset)) < len(cuts):
                method = cuts[index - 1], cuts[index]
                return self._parts.get(method) or self._parse(method), body
        return top, self.node(top, self.root) if top.is_error else self.root

    def _descend(self, raw: RawNode, node: Node, goal: RawNode) -> Node:
        # Going down finds every parent in one pass; tree-sitter would start at the top for each.
        nodes, skipped, goal_id, raw_id = self._nodes, self.language.skipped_types, goal.id, raw.id
        while raw_id != goal_id and (child := raw.child_with_descendant(goal)):
            raw, raw_id = child, child.id
            if known := nodes.get(raw_id):
                node = known
            elif raw.type not in skipped:
                node = nodes[raw_id] = Node(self, raw, node)
        return node

    def _parse(self, span: Span) -> RawNode:
        raw = parse(self._parser, self.code, span)
        if raw.has_error:
            if not self.is_damaged and span != self.root.span and self._parses_whole():
                raise BadCut(self.source.path)
            self.is_damaged = True
            raw = parse_damaged(self.language, self.source.dialect, self.code, span, raw)
        self._parts[span] = raw
        return raw

    def _parse_without_methods(self, span: Span) -> bool:
        """Parse a large class with only its last method, leaving the others for when they are needed."""
        cuts = self.outline.method_cuts(span)
        if len(cuts) < 2:
            return False
        raw = parse(self._parser, self.code, (span[0], cuts[0]), (cuts[-1], span[1]))
        body = raw.named_descendant_for_byte_range(cuts[0], cuts[-1])
        if body and body.type == "class_definition":  # nothing stands before the first method
            body = body.child_by_field_name("body")
        if raw.has_error or not body or not body.parent or body.parent.child_by_field_name("body") != body:
            return False
        last = body.first_named_child_for_byte(cuts[-1])
        if (
            body.parent.type != "class_definition"
            or not last
            or self.code[cuts[-1] : last.start_byte].strip()
            or last.start_byte < cuts[-1]
        ):
            return False
        self._parts[span] = raw
        self._methods[span] = cuts, self._descend(raw, self.root, body)
        self._methods[span][1].start = min(body.start_byte, cuts[0])
        return True

    def _parses_whole(self) -> bool:
        self.outline.admit(self.root.span)
        raw = parse(self._parser, self.code, self.root.span)
        self.is_damaged = raw.has_error
        if not self.is_damaged:
            self._parts[self.root.span] = raw
        return not self.is_damaged
