"""Name resolution: which variable a name refers to, and where that variable is written and used."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.syntax import forms
from spawnlint.syntax.damage import note_damaged_token
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import binder_of, last_name, site_of
from spawnlint.syntax.words import may_matter

if TYPE_CHECKING:
    from spawnlint.syntax.tree import Tree


class Bindings:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._language = tree, tree.language
        self._targets: dict[tuple[Node, str], list[Node]] = {}
        self._declared: dict[tuple[Node, str], bool] = {}
        self._scopes: dict[Node, Node] = {}

    def writes_in(self, scope: Node, word: str) -> list[Node]:
        """The writes to the variable of that name which belongs to a scope."""
        return [node for node in self._targets_in(scope, word) if self.scope_of(node) is scope]

    def mentions(self, name: Node, members: frozenset[str] | None = None) -> list[Node]:
        """Every use of a variable. With `members`, those that pick another member may be left out."""
        scope, word, code = self.scope_of(name), last_name(name), self._tree.code
        offsets = self._tree.find(word, scope)
        if self._tree.shortcuts:
            offsets = [at for at in offsets if may_matter(code, at, at + len(word.encode()), members)]
        return [node for node in self._names_at(offsets, word) if self.scope_of(node) is scope]

    def scope_of(self, name: Node) -> Node:
        if name not in self._scopes:
            word = last_name(name)
            # A declaration needs no search, and the search below relies on that to end.
            scope = self._language.declaring_scope(name) if binder_of(name) else None
            scopes = () if scope else self._language.scopes_around(name)
            self._scopes[name] = scope or next(each for each in scopes if self._provides(each, word, name))
        return self._scopes[name]

    def _provides(self, scope: Node, word: str, name: Node) -> bool:
        if scope.type != "class_definition":
            return self._declares(scope, word)
        # Until a Python class body has bound a name, it sees the one outside.
        bound = (
            node for node in self._targets_in(scope, word) if self._language.declaring_scope(node) is scope
        )
        return any(site_of(node).end <= name.start for node in bound)

    def _declares(self, scope: Node, word: str) -> bool:
        if not scope.depth:
            return True
        if (scope, word) not in self._declared:
            declaring_scope = self._language.declaring_scope
            self._declared[scope, word] = any(
                declaring_scope(node) is scope for node in self._targets_in(scope, word)
            )
        return self._declared[scope, word]

    def _targets_in(self, scope: Node, word: str) -> list[Node]:
        if (scope, word) not in self._targets:
            offsets = self._tree.find(word, scope)
            if offsets and self._tree.shortcuts:
                offsets = self._possible_bindings(offsets, word.encode(), is_of_module=not scope.depth)
            self._targets[scope, word] = [node for node in self._names_at(offsets, word) if binder_of(node)]
        return self._targets[scope, word]

    def _possible_bindings(self, offsets: list[int], word: bytes, is_of_module: bool) -> list[int]:
        tree, may_bind = self._tree, self._language.may_bind
        offsets = [at for at in offsets if may_bind(tree.code, at, at + len(word), False)]
        if (
            not is_of_module
            or len(offsets) < 2
            or (tree.has("global") and self._language.may_be_rebound_inside(tree.code, word))
        ):
            return offsets
        return [
            at for at in offsets if may_bind(tree.code, at, at + len(word), tree.outline.is_in_definition(at))
        ]

    def _names_at(self, offsets: list[int], word: str) -> list[Node]:
        nodes = [self._tree.at(offset) for offset in offsets]
        if self._tree.is_damaged:
            for node in nodes:
                note_damaged_token(node)
        return [node for node in nodes if isinstance(form := node.form, forms.Name) and form.name == word]
