"""The shapes that both languages are lowered to. Patterns reuse the shapes of expressions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spawnlint.source.text import Region

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.model import Span
    from spawnlint.syntax.tree import Tree

# These are plain classes because dataclasses and named tuples would add a third to the start-up time.


class Node:
    """A piece of syntax. Parentheses, casts and other wrappers without meaning have no node."""

    __slots__ = ("_form", "depth", "end", "owner", "parent", "raw", "start", "tree", "type")

    def __init__(self, tree: Tree, raw: RawNode, parent: Node | None) -> None:
        self.tree = tree
        self.raw = raw
        self.type = raw.type
        self.start, self.end = raw.byte_range
        self.parent: Node = parent or self  # the root is its own parent
        self.depth: int = parent.depth + 1 if parent else 0
        is_owned_by_parent = parent is None or parent.type in tree.language.function_types
        self.owner: Node = self.parent if is_owned_by_parent else self.parent.owner  # function, or root
        self._form: Form | None = None

    @property
    def form(self) -> Form:
        if self._form is None:
            lower = self.tree.language.lowerings.get(self.type)
            self._form = lower(self) if lower else OTHER
        return self._form

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def region(self) -> Region:
        return Region(self.tree.source, self.start, self.end)

    def region_to(self, last: Node) -> Region:
        return Region(self.tree.source, self.start, last.end)

    @property
    def text(self) -> str:
        return self.tree.code[self.start : self.end].decode()

    def __repr__(self) -> str:
        return f"<{self.type} {self.text[:40]!r}>"

    def contains(self, other: Node) -> bool:
        return self.start <= other.start and other.end <= self.end and self.tree is other.tree

    def ancestry(self) -> list[Node]:
        """This node and all above it but the root, innermost first."""
        nodes, node = [], self
        while node.depth:
            nodes.append(node)
            node = node.parent
        return nodes

    def adopt(self, raw: RawNode) -> Node:
        return self.tree.node(raw, self)

    def field(self, name: str) -> Node | None:
        raw = self.raw.child_by_field_name(name)
        return raw and self.tree.node(raw, self)

    def children(self, raw: RawNode | None = None) -> list[Node]:
        """The nodes directly in this one, or in `raw`, a wrapper inside it."""
        node = self.tree.node
        return [node(child, self) for child in (raw or self.raw).named_children if not child.is_extra]


class Form:
    __slots__ = ()


OTHER = Form()
BLOCK = Form()


class Name(Form):
    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name


class Imported(Name):
    """A name that an import binds: a module, or one `member` of it."""

    __slots__ = ("member", "specifier")

    def __init__(self, name: str, specifier: str, member: str = "") -> None:
        self.name, self.specifier, self.member = name, specifier, member

    @property
    def path(self) -> str:
        """Dotted, from the module on."""
        module = self.specifier.removeprefix("node:")
        return module if self.member in ("", "default") else f"{module.removesuffix('.')}.{self.member}"


class Import(Form):
    __slots__ = ("names", "star_from")

    def __init__(self, names: list[Node], star_from: str | None = None) -> None:
        self.names, self.star_from = names, star_from


class This(Form):
    __slots__ = ("is_super",)

    def __init__(self, is_super: bool) -> None:
        self.is_super = is_super


class Literal(Form):
    """A constant. JavaScript's `undefined` is `...`."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value


class Template(Form):
    __slots__ = ("parts",)

    def __init__(self, parts: list[str | Node]) -> None:
        self.parts = parts


class Operation(Form):
    """Operators have Python's spelling where it has one: `not`, `and`, `or`, `==`, `!=`, `await`."""

    __slots__ = ("operands", "operator")

    def __init__(self, operator: str, operands: list[Node]) -> None:
        self.operator, self.operands = operator, operands


class Member(Form):
    """An attribute or a subscript."""

    __slots__ = ("key", "target")

    def __init__(self, target: Node, key: str | Node) -> None:
        self.target, self.key = target, key


class Entry:
    """One member of a mapping, or a keyword argument. A spread has no key."""

    __slots__ = ("key", "span", "value")

    def __init__(self, key: str | Node | None, value: Node, span: Span) -> None:
        self.key, self.value, self.span = key, value, span


class Call(Form):
    __slots__ = ("arguments", "callee", "keywords")

    def __init__(self, callee: Node, arguments: list[Node], keywords: Sequence[Entry] = ()) -> None:
        self.callee, self.arguments, self.keywords = callee, arguments, keywords


class TaggedTemplate(Call):
    """A call whose one argument is the template."""

    __slots__ = ()


class Mapping(Form):
    __slots__ = ("entries",)

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries


class Array(Form):
    __slots__ = ("items",)

    def __init__(self, items: list[Node]) -> None:
        self.items = items


class Comprehension(Form):
    __slots__ = ("element",)

    def __init__(self, element: Node) -> None:
        self.element = element


class Spread(Form):
    __slots__ = ("of_keywords", "value")

    def __init__(self, value: Node, of_keywords: bool = False) -> None:
        self.value, self.of_keywords = value, of_keywords


class Default(Form):
    """A parameter, or part of a pattern, with a default or a type."""

    __slots__ = ("target", "value")

    def __init__(self, target: Node, value: Node | None) -> None:
        self.target, self.value = target, value


class Assign(Form):
    """`operator` is that of an augmented assignment, or `with` for `with value as target`."""

    __slots__ = ("operator", "target", "value")

    def __init__(self, target: Node, value: Node | None, operator: str = "") -> None:
        self.target, self.value, self.operator = target, value, operator


class Function(Form):
    __slots__ = ("body", "is_getter", "name", "parameters", "receiver")

    def __init__(
        self,
        name: Node | None,
        parameters: list[Node],
        body: Node,
        receiver: Node | None = None,  # Python's `self`, which is not among the parameters
        is_getter: bool = False,
    ) -> None:
        self.name, self.parameters, self.body = name, parameters, body
        self.receiver, self.is_getter = receiver, is_getter


class Class(Form):
    __slots__ = ("bases", "name")

    def __init__(self, name: Node | None, bases: list[Node]) -> None:
        self.name, self.bases = name, bases


class Branch(Form):
    """At most one arm runs. With a test, that is the first when it holds."""

    __slots__ = ("arms", "test")

    def __init__(self, test: Node | None, arms: list[Node]) -> None:
        self.test, self.arms = test, arms


class Loop(Form):
    """`source` is what `target` runs over or, with no target, the loop's test."""

    __slots__ = ("source", "target")

    def __init__(self, target: Node | None, source: Node | None) -> None:
        self.target, self.source = target, source


class Try(Form):
    __slots__ = ("body", "final", "handlers")

    def __init__(self, body: Node, handlers: list[Node], final: Node | None) -> None:
        self.body, self.handlers, self.final = body, handlers, final


class Handler(Form):
    __slots__ = ("caught", "target")

    def __init__(self, caught: Node | None, target: Node | None) -> None:
        self.caught, self.target = caught, target


class With(Form):
    __slots__ = ("body", "items")

    def __init__(self, items: list[Node], body: Node) -> None:
        self.items, self.body = items, body


class Jump(Form):
    """`return`, `raise`, `break` or `continue`."""

    __slots__ = ("keyword", "value")

    def __init__(self, keyword: str, value: Node | None) -> None:
        self.keyword, self.value = keyword, value
