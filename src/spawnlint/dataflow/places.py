"""Variables and fields: where each is written and where it is read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow.timeline import Timeline
from spawnlint.dataflow.values import Instance
from spawnlint.syntax import forms
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import access_at, binder_of, is_augmented, last_name, member_of, site_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow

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


class Places:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._places: dict[tuple[Node | Place, str], Place] = {}

    def variable(self, name: Node) -> Place:
        """The variable that a name refers to. One that is never declared belongs to the module."""
        bindings = name.tree.bindings
        key = scope, word = bindings.scope_of(name), last_name(name)
        if (place := self._places.get(key)) is None:
            home = scope if scope.type in self._flow.language.function_types else scope.owner
            place = Place(self._flow, home, bindings.writes_in(scope, word), lambda: bindings.mentions(name))
            self._places[key] = place
        return place

    def mentions_of_function(self, function: Node) -> list[Node]:
        """The reads of the variable that a function is defined as or, if it has none, the function itself."""
        above = function.parent.form
        name = above.target if isinstance(above, forms.Assign) else getattr(function.form, "name", None)
        return self.variable(name).reads if name and isinstance(name.form, forms.Name) else [function]

    def mentions(self, name: Node, members: frozenset[str] | None = None) -> list[Node]:
        return name.tree.bindings.mentions(name, members)

    def field(self, owner: Node, key: str) -> Place:
        """A member of a class: its definitions in the class body, and its uses through `self` or `this`."""
        if (owner, key + ".") not in self._places:
            tree = owner.tree
            code, offsets = tree.code, tree.find(key, owner)

            def accesses(offsets: list[int]) -> list[Node]:
                found = (access_at(tree.at(offset), key) for offset in offsets)
                return [each for each in found if each and self._is_receiver(each, owner)]

            bindable = [
                at
                for at in offsets
                if not self._flow.shortcuts or _may_be_written(code, at, at + len(key.encode()))
            ]
            writes = [access for access in accesses(bindable) if binder_of(access)]
            for node in map(tree.at, bindable):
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
