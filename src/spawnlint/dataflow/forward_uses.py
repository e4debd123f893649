"""Everything that a file does with one value, and with the members of it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from spawnlint.dataflow.parameters import callers_of
from spawnlint.dataflow.values import Closure, External, Pending, unedited
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node

Kind = Literal["called", "passed", "tested", "iterated", "entered", "stored", "returned", "shown"]
LISTENS = ("on", "once", "addListener", "prependListener", "prependOnceListener")
_RETURN_THEIR_RECEIVER = frozenset({*LISTENS, "off", "removeListener", "setEncoding"})


class Use:
    """`member` is the path from the value: "" for itself, "stdout.read" further down."""

    __slots__ = ("is_shared", "kind", "member", "node", "origin", "site")

    def __init__(self, kind: Kind, member: str, node: Node, is_shared: bool, origin: Node) -> None:
        self.kind, self.member, self.node, self.origin = kind, member, node, origin
        self.site = node.parent  # the call, test, loop or assignment
        self.is_shared = is_shared  # some other value can get here too

    @property
    def arguments(self) -> list[Node]:
        return form.arguments if isinstance(form := self.site.form, forms.Call) else []


def external_paths(flow: Flow, node: Node) -> set[str]:
    return {value.path for value in map(unedited, flow.values(node)) if type(value) is External}


def callee_paths(flow: Flow, call: Node) -> set[str]:
    return external_paths(flow, call.form.callee) if isinstance(call.form, forms.Call) else set()


def uses_of(
    flow: Flow,
    origin: Node,
    *,
    is_target: bool = False,
    is_callback: bool = False,
    crosses_calls: bool = False,
) -> list[Use]:
    """The uses of what an expression gives, a target receives, or a callback is called with.

    A callback's arguments are the members "0", "1" and so on. With `crosses_calls` the value is also followed
    into and out of the file's own functions and promises.
    """
    tracer = _Tracer(flow, origin, crosses_calls)
    if is_callback:
        for index in (0, 1):
            tracer.pass_to(origin, index, (str(index),))
    elif is_target:
        tracer.write(origin, origin, (), False)
    else:
        tracer.pending.append((origin, (), False))
    while tracer.pending:
        node, path, is_shared = tracer.pending.pop()
        if node not in tracer.seen:
            tracer.seen.add(node)
            tracer.step(node, path, is_shared)
    flow.spend(len(tracer.seen))
    return sorted(tracer.uses, key=lambda use: use.node.end)


class _Tracer:
    def __init__(self, flow: Flow, origin: Node, crosses_calls: bool) -> None:
        self.flow, self.origin, self.crosses_calls = flow, origin, crosses_calls
        self.uses: list[Use] = []
        self.seen: set[Node] = set()
        self.pending: list[tuple[Node, tuple[str, ...], bool]] = []

    def step(self, node: Node, path: tuple[str, ...], is_shared: bool) -> None:
        parent = node.parent

        def record(kind: Kind) -> None:
            self.uses.append(Use(kind, ".".join(path), node, is_shared, self.origin))

        match parent.form:
            case forms.Member(target=target) if node is target and (name := last_name(parent)):
                self.pending.append((parent, (*path, name), is_shared))
            case forms.Call(callee=callee) if node is callee:
                record("called")
                if path and path[-1] in _RETURN_THEIR_RECEIVER:
                    self.pending.append((parent, path[:-1], is_shared))
                elif self.crosses_calls and path[-1:] == ("then",) and (call := parent.form):
                    for callback in getattr(call, "arguments", [])[:1]:
                        self.pass_to(callback, 0, path[:-1])
            case forms.Call(callee=callee, arguments=arguments):
                record("passed")
                if self.crosses_calls and callee.text in ("int", "Number"):
                    self.pending.append((parent, path, is_shared))
                elif self.crosses_calls and node in arguments:
                    self.pass_to(callee, arguments.index(node), path)
            case forms.Assign(target=target, operator=operator) if node is not target:
                if operator == "with":
                    record("entered")
                self.write(target, node, path, is_shared)
                if parent.type in ("assignment", "assignment_expression", "named_expression"):
                    self.pending.append((parent, path, is_shared))
            case forms.Operation(operator="await"):
                self.pending.append((parent, path, is_shared))
            case forms.Operation(operator="or" | "??" | "and" as operator, operands=[left, right]):
                if node is left:
                    record("tested")
                # `status ?? 1` is no longer the status, but `status ?? 0` is as bad.
                is_replaced = self.crosses_calls and right.text not in ("0", "null", "undefined")
                if node is right or (operator != "and" and not (is_replaced or path[-1:] == ("exitCode",))):
                    self.pending.append((parent, path, True))
            case forms.Branch(test=test) if node is not test:
                self.pending.append((parent, path, True))
            case forms.Loop(target=forms.Node()):
                record("iterated")
            case forms.Branch() | forms.Operation() | forms.Loop():
                record("tested")
            case forms.With():
                record("entered")
            case forms.Jump(keyword="return") | forms.Function():
                record("returned")
                if self.crosses_calls and node.owner.depth:
                    for callers in self.flow.ask(callers_of, node.owner):
                        self.pending += [(call, path, True) for call, _ in callers.calls]
            case forms.Template():
                record("shown")
            case forms.Assign():
                pass
            case _ if parent.type not in ("expression_statement", "assert_statement") and parent.depth:
                record("stored")

    def pass_to(self, function: Node, index: int, path: tuple[str, ...]) -> None:
        for value in map(unedited, self.flow.local.force(Pending(function, None))):
            if type(value) is Closure and isinstance(form := value.node.form, forms.Function):
                for parameter in form.parameters[index : index + 1]:
                    self.write(parameter, parameter, path, True)
        if not index and (promise := _promise_resolved_by(self.flow, function)):
            self.pending.append((promise, path, True))

    def write(self, target: Node, source: Node, path: tuple[str, ...], is_shared: bool) -> None:
        form = target.form
        if isinstance(form, forms.Name) and not _outlives_function(target):
            place = self.flow.places.variable(target)
            for read in place.readers.get(target, ()):
                others = [write for write in place.writes_before(read) if write is not target]
                self.pending.append((read, path, is_shared or any(map(_gives_a_value, others))))
        elif isinstance(form, forms.Default):
            self.write(form.target, source, path, is_shared)
        elif isinstance(form, forms.Mapping) and all(isinstance(entry.key, str) for entry in form.entries):
            for entry in form.entries:
                self.write(entry.value, entry.value, (*path, str(entry.key)), is_shared)
        elif isinstance(form, forms.Array) and self.crosses_calls:
            for index, item in enumerate(form.items):
                self.write(item, item, (*path, str(index)), is_shared)
        else:
            self.uses.append(Use("stored", ".".join(path), source, is_shared, self.origin))


def promise_around(executor: Node) -> Node | None:
    """The `new Promise(…)` that a function is given to."""
    call = executor.parent.form
    return executor.parent if isinstance(call, forms.Call) and last_name(call.callee) == "Promise" else None


def _promise_resolved_by(flow: Flow, function: Node) -> Node | None:
    if not isinstance(function.form, forms.Name) or not (
        executor := (place := flow.places.variable(function)).home
    ):
        return None
    first = getattr(executor.form, "parameters", [])[:1]
    return promise_around(executor) if first and place.writes and first[0].contains(place.writes[0]) else None


def _outlives_function(target: Node) -> bool:
    """A class attribute, or an exported variable."""
    holder = target.parent.parent.parent
    return holder.type == "export_statement" or holder.parent.type == "class_definition"


def _gives_a_value(write: Node) -> bool:
    form = write.parent.form
    return not (
        isinstance(form, forms.Assign) and (not form.value or isinstance(form.value.form, forms.Literal))
    )
