"""What a language must tell the shared analysis."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode
    from tree_sitter import Parser

    from spawnlint.syntax.forms import Form, Imported, Node
    from spawnlint.syntax.tree import Tree


class Language(Protocol):
    """Each package in `spawnlint.syntax` is one."""

    name: str

    # Parsing
    def parsers(self, dialect: str) -> Iterator[Parser]:
        """The parser for a dialect, then any other that may read what it cannot."""

    def statement_starts(self, code: bytes) -> list[int]:
        """Offsets at which a top-level statement seems to start."""

    def restarts(self, code: bytes, start: int, end: int) -> list[int]:
        """More of them, at which to start afresh in a part that did not parse."""

    def member_starts(self, code: bytes, start: int, end: int) -> list[int]:
        """Where the methods of the one class in a part seem to start, if they can be parsed alone."""

    def is_whole(self, code: bytes, start: int, end: int) -> bool:
        """Whether top-level code that begins at `start` is between statements at `end`."""

    def mend(self, code: bytes) -> bytes:
        """Code of the same length and meaning without the valid syntax that the grammar lacks."""

    # Lowering
    @property
    def lowerings(self) -> dict[str, Callable[[Node], Form]]: ...

    @property
    def wrappers(self) -> dict[str, Callable[[RawNode], RawNode | None]]:
        """Node types that stand for one of their children, and how to get it."""

    skipped_types: frozenset[str]  # no node of their own: their children belong to the node above
    function_types: frozenset[str]

    # Scoping
    def scopes_around(self, name: Node) -> Iterator[Node]:
        """The scopes in which a name is looked up, innermost first."""

    def declaring_scope(self, target: Node) -> Node | None:
        """The scope in which a written name is declared by that write, if it is."""

    definition_start: bytes  # a pattern for the first line of a top-level function or class

    def may_bind(self, code: bytes, start: int, end: int, is_in_definition: bool) -> bool:
        """False only where the text shows that this word binds no variable.

        With `is_in_definition`, the word is inside a function or class and the variable is the module's.
        """

    def may_be_rebound_inside(self, code: bytes, word: bytes) -> bool:
        """Whether a function may bind this name of the module in a way that `may_bind` cannot see."""

    def is_public(self, function: Node) -> bool:
        """Whether other files are expected to call a function."""

    # Exports
    def exports_named(self, tree: Tree, name: str) -> list[Node | Imported]:
        """The variables and expressions that are exported under a name, or the imports passed on under it."""

    def whole_exports(self, tree: Tree) -> list[Node]:
        """The expressions that stand for the whole module."""

    def star_imports(self, tree: Tree) -> list[str]:
        """The modules whose every name this one has too."""

    def names_exported_by(self, node: Node, child: Node) -> Iterator[str]:
        """The names under which `node`, if it is an export, offers the `child` inside it."""

    # The standard library
    constructor: str
    builtins: frozenset[str]
    functions: dict[str, str]  # dotted path -> behaviour in `dataflow.library`
    methods: dict[str, str]  # method name -> behaviour

    def compiler_helper(self, name: str) -> str | None:
        """The behaviour of a function that compilers emit under this name."""

    def module_path(self, specifier: str) -> str: ...
