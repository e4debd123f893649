"""Where a Node program gathers the chunks of a child's output."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward import member_uses, parameters_of
from spawnlint.dataflow.forward_reads import classes_of, field_reads
from spawnlint.dataflow.forward_steps import Move, steps_from
from spawnlint.dataflow.forward_uses import Walk, callee_paths, functions_in, uses_of
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import Closure, Items, Pending, unedited
from spawnlint.facts.children.listener import Listener, is_listener
from spawnlint.facts.children.purposes import SEARCHES, SIZES
from spawnlint.facts.functions import arguments_of, callee_of, uses_name
from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of, call_of, last_name, member_of, without_default

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.forward_calls import Stack
    from spawnlint.facts.children.child import Child
    from spawnlint.syntax.forms import Node

_ADDS = ("push", "unshift", "append", "add")
_MOST_STEPS = 200


class Chunk(Enum):
    """What has become of a chunk."""

    BYTES = auto()
    TEXT = auto()  # decoded as UTF-8 on its own
    OTHER = auto()  # decoded in some other way, or changed by code that cannot be seen


class Store:
    """A variable, field or list that chunks are added to."""

    def __init__(self, flow: Flow, target: Node, chunk: Chunk, is_list: bool, stack: Stack = ()) -> None:
        self._stack = stack  # by which a list may be returned
        self._flow, self.target, self.chunk, self.is_list = flow, target, chunk, is_list

    @cached_property
    def reads(self) -> list[Node]:
        flow, target = self._flow, self.target
        lists = [each.node for each in map(unedited, flow.local.values(target)) if type(each) is Items]
        if self.is_list and isinstance(target.form, forms.Name) and not lists:  # a parameter, perhaps
            lists = [each.node for each in map(unedited, flow.brief.values(target)) if type(each) is Items]
        found = [use for each in lists if self.is_list for use in Walk(flow).from_value(each, self._stack)]
        reads = [getattr(use.node.form, "target", use.node) if use.path else use.node for use in found]
        return [
            read
            for read in dict.fromkeys((*reads, *_reads_of(flow, target)))
            if not binder_of(read) and last_name(read.parent) not in _ADDS
        ]

    @property
    def is_joined_text(self) -> bool:
        is_joined = not self.is_list or any(last_name(read.parent) == "join" for read in self.reads)
        return self.chunk is Chunk.TEXT and is_joined

    @property
    def keeps_only_tail(self) -> bool:
        """As `log = log.slice(-limit)` does. Such text is a log, and is cut at a random place anyway."""
        calls = (call_of(read.parent) for read in self.reads if last_name(read.parent) == "slice")
        return any(
            isinstance(call.parent.form, forms.Assign)
            and call.parent.form.target.text == self.target.text
            and [each.text[0] for each in arguments_of(call)] == ["-"]
            for call in calls
            if call
        )


def _reads_of(flow: Flow, target: Node) -> Iterator[Node]:
    if not isinstance(form := target.form, forms.Member):
        yield from flow.places.variable(target).reads if isinstance(target.form, forms.Name) else ()
        return
    key, holder = last_name(target), form.target
    trees = list(dict.fromkeys((target.tree, flow.tree)))
    if isinstance(holder.form, forms.Name) and target.owner is not flow.places.variable(holder).home:
        for read in flow.places.variable(holder).reads:
            if not (access := member_of(read)) or not key or last_name(access) == key:
                yield access or read
    elif key and (owners := classes_of(flow, holder)):
        yield from (read for owner in owners for read, _ in field_reads(flow, target, owner, key, trees))
    elif key:
        yield from (read for tree in trees for read in member_uses(flow, key, tree))


class Collector:
    """Follows the chunks of one stream, from the nodes that give them, to their `stores`."""

    def __init__(
        self,
        flow: Flow,
        stream: str,
        listener: Listener | None,
        chunks: list[Node],
        loop: Node | None = None,
        first: Chunk = Chunk.BYTES,
    ) -> None:
        self.loop = loop  # a `for await`, in the place of a listener
        self._flow, self.stream, self.listener = flow, stream, listener
        self.stores: list[Store] = []
        self.wants_only_text = bool(chunks)  # strings in the place of buffers would change nothing
        self._seen: set[Node] = set()
        for chunk in chunks:
            if binder_of(chunk):
                self._bind(chunk, first, False)
            else:
                self._follow(chunk, first, False)

    def add_list(self, target: Node, chunk: Chunk) -> None:
        stack = self.listener.use.stack if self.listener else ()
        self.stores.append(Store(self._flow, target, chunk, is_list=True, stack=stack))

    def _bind(self, target: Node, chunk: Chunk, is_combined: bool) -> None:
        name = without_default(target)
        if not isinstance(name.form, forms.Name):
            self._used_as(chunk)
            return
        for read in self._flow.places.variable(name).readers.get(name, ()):
            self._follow(read, chunk, is_combined)

    def _used_as(self, chunk: Chunk) -> None:
        self.wants_only_text &= chunk is not Chunk.BYTES

    def _follow(self, node: Node, chunk: Chunk, is_combined: bool) -> None:
        if node in self._seen or len(self._seen) > _MOST_STEPS:
            self.wants_only_text &= node in self._seen
            return
        self._seen.add(node)
        as_text = Chunk.TEXT if chunk is Chunk.BYTES else chunk
        for move, onward, key in steps_from(node):
            if move is Move.SHOWN or (move is Move.TESTED and getattr(onward.form, "operator", "") == "+"):
                self._follow(onward, as_text, True)
            elif move in (Move.COPIED, Move.CHOSEN):
                if not isinstance(onward.form, forms.Assign):
                    self._follow(onward, chunk, is_combined)
            elif move is Move.BOUND:
                self._assign(onward, chunk, is_combined)
            elif move is Move.ITERATED and chunk is not Chunk.BYTES:
                self._bind(onward, chunk, is_combined)
            elif move is Move.PASSED:
                self._pass(node, onward, chunk, is_combined)
            elif move is Move.PICKED and key == "toString" and (call := call_of(onward)):
                is_utf8 = all(map(self._is_utf8, arguments_of(call)))
                self._used_as(Chunk.TEXT if is_utf8 else chunk)
                self._follow(call, as_text if is_utf8 else Chunk.OTHER, is_combined)
            else:
                self._used_as(chunk)
                if move in (Move.WRAPPED, Move.SPREAD) or (
                    move is Move.PICKED and key not in (*SIZES, *SEARCHES)
                ):
                    self._follow(call_of(onward) or onward, chunk, is_combined or move is Move.WRAPPED)

    def _is_utf8(self, encoding: Node) -> bool:
        names = constants(self._flow.local, Pending(encoding, None))
        return bool(names) and all(str(name).lower() in ("utf8", "utf-8") for name in names or ())

    def _is_text(self, node: Node) -> bool:
        return any(isinstance(getattr(each, "value", None), str) for each in self._flow.local.values(node))

    def _assign(self, target: Node, chunk: Chunk, is_combined: bool) -> None:
        is_added = getattr(target.parent.form, "operator", "") == "+"
        chunk = Chunk.TEXT if is_added and chunk is Chunk.BYTES else chunk
        home = self._flow.places.variable(target).home if isinstance(target.form, forms.Name) else None
        if home is target.owner and not self._outlives_loop(target):
            self._bind(target, chunk, is_combined)
            return
        self._used_as(chunk)
        reads = _reads_of(self._flow, target) if is_combined and not is_added else ()
        is_joined = is_added or any(read.owner is target.owner and read is not target for read in reads)
        if is_joined or not is_combined:  # the latest chunk alone is output too, but has no seams
            self.stores.append(Store(self._flow, target, chunk if is_joined else Chunk.OTHER, is_list=False))

    def _outlives_loop(self, target: Node) -> bool:
        """Without a listener the chunks come from a loop, whose function keeps them in its own variables."""
        return not self.listener and getattr(target.parent.form, "operator", "") == "+"

    def _pass(self, node: Node, call: Node, chunk: Chunk, is_combined: bool) -> None:
        callee, arguments = callee_of(call), arguments_of(call)
        name, functions = last_name(callee), functions_in(self._flow.local, callee)
        for function in functions:
            for argument, parameter in zip(arguments, parameters_of(function), strict=False):
                if argument is node:
                    self._bind(parameter, chunk, is_combined)
        is_stringified = "String" in callee_paths(self._flow.local, call)
        if not is_stringified:
            self._used_as(chunk)
        if not functions and name in _ADDS and isinstance(callee.form, forms.Member):
            self.add_list(callee.form.target, chunk)
        elif chunk is Chunk.BYTES and (is_stringified or (name == "decode" and len(arguments) == 1)):
            self._follow(call, Chunk.TEXT, is_combined)
        elif name == "concat" and self._is_text(getattr(callee.form, "target", callee)):
            self._follow(call, Chunk.TEXT if chunk is Chunk.BYTES else chunk, True)
        else:
            self._follow(
                call, Chunk.OTHER if chunk is Chunk.BYTES else chunk, is_combined or name == "concat"
            )


def collectors_of(child: Child) -> Iterator[Collector]:
    """One for each way in which a stream's chunks are taken."""
    flow = child.flow
    for stream in ("stdout", "stderr"):
        for listener in child.listeners:
            if (listener.name, listener.event) == (stream, "data"):
                collector = Collector(flow, stream, listener, _first_parameters(listener.functions))
                if any(uses_name(each, "arguments") for each in listener.functions):
                    collector.wants_only_text = False
                if bound := _list_pushed_to(listener.callback):
                    collector.add_list(bound, Chunk.BYTES)
                yield collector
        for use in child.uses_of(stream):
            if use.kind is Move.ITERATED and (target := getattr(use.site.form, "target", None)):
                yield Collector(flow, stream, None, [target], use.site)
            elif use.kind is Move.CALLED and use.member == f"{stream}.read":
                yield Collector(flow, stream, None, [use.site])
            elif use.kind is Move.CALLED and use.member == f"{stream}.pipe" and use.arguments:
                yield Collector(flow, stream, None, _first_parameters(_writers(flow, use.arguments[0])))
            elif use.kind is Move.PASSED and "readline.createInterface" in callee_paths(flow.local, use.site):
                lines = (each for each in uses_of(flow, use.site) if is_listener(flow, each))
                functions = [function for each in lines for function in Listener(flow, each).functions]
                yield Collector(flow, stream, None, _first_parameters(functions), first=Chunk.OTHER)


def _first_parameters(functions: list[Node]) -> list[Node]:
    return [each for function in functions for each in parameters_of(function)[:1]]


def _list_pushed_to(callback: Node | None) -> Node | None:
    """The `parts` of `parts.push.bind(parts)`."""
    method = callee_of(callback).form if callback else None
    is_bound = isinstance(method, forms.Member) and method.key == "bind" and last_name(method.target) in _ADDS
    return next(iter(arguments_of(callback)), None) if callback and is_bound else None


def _writers(flow: Flow, sink: Node) -> list[Node]:
    """The `write` of `new Writable({ write })`."""
    made = (getattr(unedited(value), "call", None) for value in flow.local.values(sink))
    options = (each for call in made if call for each in arguments_of(call)[:1])
    found = (each.value for given in options for each in flow.local.lookup(Pending(given, None), "write"))
    return [each.node for value in found for each in flow.local.force(value) if type(each) is Closure]
