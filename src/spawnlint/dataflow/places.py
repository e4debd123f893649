"""Variables and fields: where each is written and where it is read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow.timeline import Timeline
from spawnlint.dataflow.values import Instance
from spawnlint.syntax import forms
from spawnlint.syntax.damage import note_damaged_token
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import access_at, binder_of, is_augmented, last_name, member_of
from spawnlint.syntax.words import may_matter

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow

_HOISTED = ("function_declaration", "generator_function_declaration", "for_in_clause")


class Place:
    """Somewhere that holds a value. `home` is the function that it lives in, if any."""

    def __init__(
        self, flow: Flow, home: Node | None, writes: list[Node], mentions: Callable[[], list[Node]]
    ) -> None:
        self._flow, self.home, self.writes, self._mentions = flow, home, writes, mentions

    @cached_property
    def reads(self) -> list[Node]:
        writes = set(self.writes)
        return [node for node in self._mentions() if node not in writes or is_augmented(node)]

    @cached_property
    def _timeline(self) -> Timeline[Node]:
        return Timeline(self._flow, self.home, [(site_of(write), write) for write in self.writes])

    @cached_property
    def _hoisted(self) -> list[Node]:
        return [
            write for write in self.writes if write.parent.type in _HOISTED or site_of(write).type in _HOISTED
        ]

    def writes_before(self, use: Node) -> list[Node]:
        """The writes whose value `use` can see."""
        if len(self.writes) == 1:
            return self.writes
        return self._timeline.latest(use, lambda _: True)[0] or self._hoisted

    @cached_property
    def readers(self) -> dict[Node, list[Node]]:
        """For each write, the reads that can see it."""
        readers = defaultdict(list)
        for read in self.reads:
            for write in self.writes_before(read):
                readers[write].append(read)
        return readers


def site_of(write: Node) -> Node:
    """The code that has run once a write has taken effect."""
    binder = binder_of(write) or write
    form = binder.form
    is_definition = isinstance(form, forms.Function | forms.Class) and write is form.name
    takes_effect_at_end = isinstance(form, forms.Assign) or (
        is_definition and binder.type.endswith("definition")
    )
    return binder if takes_effect_at_end else write


class Places:
    def __init__(self, flow: Flow) -> None:
        self._flow, self._tree, self._language = flow, flow.tree, flow.language
        self._targets: dict[tuple[Node, str], list[Node]] = {}
        self._declared: dict[tuple[Node, str], bool] = {}
        self._scopes: dict[Node, Node] = {}
        self._places: dict[tuple[Node | Place, str], Place] = {}

    def variable(self, name: Node) -> Place:
        """The variable that a name refers to. One that is never declared belongs to the module."""
        scope, word = self._scope_of(name), last_name(name)
        if (scope, word) not in self._places:
            writes = [node for node in self._targets_in(scope, word) if self._scope_of(node) is scope]
            home = scope if scope.type in self._language.function_types else scope.owner
            self._places[scope, word] = Place(self._flow, home, writes, lambda: self.mentions(name))
        return self._places[scope, word]

    def mentions_of_function(self, function: Node) -> list[Node]:
        """The reads of the variable that a function is defined as or, if it has none, the function itself."""
        above = function.parent.form
        name = above.target if isinstance(above, forms.Assign) else getattr(function.form, "name", None)
        return self.variable(name).reads if name and isinstance(name.form, forms.Name) else [function]

    def module_writes(self, word: str) -> list[Node]:
        root = self._tree.root
        return [node for node in self._targets_in(root, word) if self._scope_of(node) is root]

    def mentions(self, name: Node, members: frozenset[str] | None = None) -> list[Node]:
        """Every use of a variable. With `members`, those that pick another member may be left out."""
        scope, word, code = self._scope_of(name), last_name(name), self._tree.code
        offsets = self._tree.find(word, scope)
        if self._flow.shortcuts:
            offsets = [at for at in offsets if may_matter(code, at, at + len(word.encode()), members)]
        return [node for node in self._names_at(offsets, word) if self._scope_of(node) is scope]

    def field(self, owner: Node, key: str) -> Place:
        """A member of a class: its definitions in the class body, and its uses through `self` or `this`."""
        if (owner, key + ".") not in self._places:
            code, offsets = self._tree.code, self._tree.find(key, owner)

            def accesses(offsets: list[int]) -> list[Node]:
                found = (access_at(self._tree.at(offset), key) for offset in offsets)
                return [each for each in found if each and self._is_receiver(each, owner)]

            bindable = [
                at
                for at in offsets
                if not self._flow.shortcuts or _may_be_written(code, at, at + len(key.encode()))
            ]
            writes = [access for access in accesses(bindable) if binder_of(access)]
            for node in map(self._tree.at, bindable):
                binder = None if access_at(node, key) or node.text != key else binder_of(node)
                writes += [node] if binder and _defines_member(owner, binder, node) else []
            uses = [at for at in offsets if code[at - 1] in b".'\"`"]
            self._places[owner, key + "."] = Place(self._flow, None, writes, lambda: accesses(uses))
        return self._places[owner, key + "."]

    def inner(self, place: Place, key: str) -> Place:
        """A member of what a place holds, so that `config.options.input = …` is seen."""

        def mentions() -> list[Node]:
            return [
                access for read in place.reads if (access := member_of(read)) and last_name(access) == key
            ]

        if (place, key) not in self._places:
            self._places[place, key] = Place(self._flow, place.home, [], mentions)
        return self._places[place, key]

    def _is_receiver(self, access: Node, owner: Node) -> bool:
        """Whether a member is taken from `self` or `this`."""
        node = getattr(access.form, "target", access)
        if not isinstance(node.form, forms.This | forms.Name):
            return False
        return any(type(value) is Instance and value.node is owner for value in self._flow.values(node))

    def _scope_of(self, name: Node) -> Node:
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
            if offsets and self._flow.shortcuts:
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


def _may_be_written(code: bytes, start: int, end: int) -> bool:
    """A member that is called, indexed, or ends its line is only read."""
    following = code[end : end + 1]
    return following not in b".[" and not (code.endswith(b".", 0, start) and following in b"(\r\n;")


def class_around(node: Node) -> Node | None:
    return next((above for above in node.ancestry()[1:] if isinstance(above.form, forms.Class)), None)


def _defines_member(owner: Node, binder: Node, target: Node) -> bool:
    if class_around(binder) is not owner or binder.owner is not owner.owner:
        return False
    if isinstance(form := binder.form, forms.Function) and target is not form.name:
        # TypeScript's `constructor(private run = spawnSync)`
        return target.parent.type.endswith("_parameter") and target.start > target.parent.start
    return True
