"""Everything that a program does with one value, and with the members of it.

The value is followed through variables, fields, containers, promises and the project's functions. Where it
goes further, the last use is one of the `ESCAPES`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from spawnlint.dataflow.classes import is_decorated
from spawnlint.dataflow.forward import functions_run_by, parameters_of, times_named
from spawnlint.dataflow.forward_calls import Stack, other_results, parameter_for, resolved_with
from spawnlint.dataflow.forward_reads import (
    Read,
    classes_of,
    field_reads,
    is_exported,
    is_placeholder,
    variable_reads,
)
from spawnlint.dataflow.forward_steps import Move, steps_from, steps_from_target
from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.texts import constant_strings
from spawnlint.dataflow.values import Closure, External, Items, Partial, Pending, Record, unedited
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import call_of, last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.invocations import Invocation

ESCAPES = (Move.PASSED, Move.STORED, Move.RETURNED)
LISTENS = ("on", "once", "addListener", "prependListener", "prependOnceListener")
UNLISTENS = ("off", "removeListener", "removeAllListeners")
_RETURN_THEIR_RECEIVER = frozenset({*LISTENS, *UNLISTENS, "setEncoding", "catch", "finally"})
# A child that leads a process group gives it its own pid.
_RETURN_THEIR_ARGUMENT = frozenset(
    {"int", "Number", "Promise.resolve", "Promise.all", "typing.cast", "os.getpgid"}
)
_CONTEXT_MANAGERS = ("contextmanager", "asynccontextmanager")
_MOST_ALIASES, _DEEPEST_CALL, _DEEPEST_MEMBER = 2000, 8, 4  # past these, the value counts as escaped

Path = tuple[str, ...]


class Use(NamedTuple):
    """An alias of the value, and what is done with it there."""

    node: Node
    origin: Node  # where it last entered the picture: a loop around that sees a new value each time
    stack: Stack = ()
    path: Path = ()  # the members that `node` picks: ("stdout", "read")
    keys: Path = ()  # where `node` is a container, those that lead to the value, innermost first
    others: tuple[Node, ...] = ()  # what else can get here
    choices: tuple[Node, ...] = ()  # each `a or b` and conditional that it came through, by its operand
    kind: Move = Move.COPIED

    @property
    def member(self) -> str:
        return ".".join(self.path)

    @property
    def site(self) -> Node:
        """The call, test, loop or assignment."""
        return self.node.parent

    @property
    def arguments(self) -> list[Node]:
        return form.arguments if isinstance(form := self.site.form, forms.Call) else []

    @property
    def is_shared(self) -> bool:
        return not all(map(is_placeholder, self.others))


def external_paths(flow: Flow, node: Node) -> set[str]:
    return {value.path for value in map(unedited, flow.values(node)) if type(value) is External}


def callee_paths(flow: Flow, call: Node) -> set[str]:
    return external_paths(flow, call.form.callee) if isinstance(call.form, forms.Call) else set()


def functions_in(flow: Flow, node: Node) -> list[Node]:
    """The functions that an expression can be, bound or not."""
    values = [unedited(value) for value in flow.values(node)]
    values += [each for value in values if type(value) is Partial for each in flow.force(value.target)]
    return [value.node for value in values if type(value) is Closure]


def promise_around(executor: Node) -> Node | None:
    """The `new Promise(…)` that a function is given to."""
    call = executor.parent.form
    return executor.parent if isinstance(call, forms.Call) and last_name(call.callee) == "Promise" else None


def uses_of(flow: Flow, node: Node) -> list[Use]:
    return Walk(flow).from_value(node)


class Walk:
    """Collects the uses of one value. Only members that are `wanted` are followed out of a function."""

    def __init__(self, flow: Flow, wanted: Callable[[Path], bool] = lambda path: not path) -> None:
        self._flow, self._is_wanted = flow, wanted
        self._uses: list[Use] = []
        self._seen: set[tuple[Node, Path, Path, Stack]] = set()
        self._pending: list[Use] = []

    def from_value(self, node: Node, stack: Stack = (), keys: Path = ()) -> list[Use]:
        self._pending.append(Use(node, node, stack, keys=keys))
        return self._finish()

    def from_target(self, target: Node, stack: Stack = ()) -> list[Use]:
        self._write(target, Use(target, target, stack))
        return self._finish()

    def from_callback(self, callback: Node, stack: Stack = ()) -> list[Use]:
        """Its first two arguments are the members "0" and "1"."""
        for index in (0, 1):
            self._call_back(callback, index, Use(callback, callback, stack, (str(index),)))
        return self._finish()

    def awaits_of(self, promise: Node, stack: Stack = ()) -> list[Use]:
        self.from_value(promise, stack)
        return [
            Use(node, promise, stack)
            for node, path, keys, stack in self._seen
            if not (path or keys) and getattr(node.parent.form, "operator", "") == "await"
        ]

    def _finish(self) -> list[Use]:
        while self._pending:
            alias = self._pending.pop()
            if (state := (alias.node, alias.path, alias.keys, alias.stack)) in self._seen:
                continue
            self._seen.add(state)
            self._flow.spend(1)
            if len(self._seen) > _MOST_ALIASES or len(alias.keys) > _DEEPEST_MEMBER:
                self._record(Move.STORED, alias)
            elif len(alias.path) <= _DEEPEST_MEMBER:
                for step in steps_from(alias.node):
                    self._take(alias, *step)
        uses, self._uses = self._uses, []
        return sorted(uses, key=lambda use: (*(call.end for call, _ in use.stack), use.node.end))

    def _record(self, kind: Move, alias: Use) -> None:
        if kind in ESCAPES or not alias.keys:
            self._uses.append(alias._replace(kind=kind))

    def _go(self, node: Node, alias: Use, others: Iterable[Node] = ()) -> None:
        stack = alias.stack
        while stack and not stack[-1][1].contains(node):
            stack = stack[:-1]
        self._pending.append(alias._replace(node=node, stack=stack, others=(*alias.others, *others)))

    def _take(self, alias: Use, move: Move, onward: Node, key: str) -> None:
        is_followed = self._is_wanted(alias.path)
        if move is Move.COPIED:
            self._go(onward, alias)
        elif move is Move.CHOSEN:
            self._go(onward, alias._replace(choices=(*alias.choices, alias.node)), alternatives(alias.node))
        elif move is Move.BOUND:
            self._write(onward, alias)
        elif move is Move.PICKED:
            if alias.keys and (call := call_of(onward)) and key != alias.keys[-1]:
                self._call_container(call, key, alias)
            else:
                self._pick(onward, key, alias)
        elif move is Move.CALLED:
            self._call(onward, alias)
        elif move is Move.ITERATED and alias.keys:
            self._write(onward, alias._replace(keys=alias.keys[:-1], origin=onward))
        elif move is Move.WRAPPED and is_followed and not _has_methods(onward):
            self._go(onward, alias._replace(keys=(*alias.keys, key)))
        elif move in (Move.WRAPPED, Move.SPREAD):
            self._record(Move.STORED, alias)
        elif move is Move.PASSED and is_followed:
            self._pass(onward, alias)
        elif move is Move.RETURNED and is_followed:
            self._return(onward, alias)
        elif onward.type == "yield" and is_followed and is_decorated(onward.owner, *_CONTEXT_MANAGERS):
            self._yield(onward, alias)
        else:
            self._record(move, alias)

    def _pick(self, access: Node, key: str, alias: Use) -> None:
        computed = getattr(access.form, "key", key)
        keys = (
            constant_strings(self._flow.local, Pending(computed, None)) if isinstance(computed, Node) else []
        )
        for each in [key] if key or not keys else keys:
            if picked := _picked(alias, each):
                self._go(access, picked)
            elif not alias.keys:
                self._record(Move.STORED, alias)

    def _write(self, target: Node, alias: Use) -> None:
        steps = list(steps_from_target(target))
        for move, onward, key in steps:
            if move is Move.BOUND:
                self._write(onward, alias)
            elif move is Move.PICKED and (picked := _picked(alias, key)):
                self._write(onward, picked._replace(node=onward))
            elif move is Move.IN_VARIABLE:
                self._read(variable_reads(self._flow, target), alias)
                if is_exported(self._flow, target):
                    self._record(Move.STORED, alias)
            elif move is Move.IN_FIELD and self._is_wanted(alias.path):
                self._write_field(target, key, alias)
            elif move is not Move.PICKED or not key:
                self._record(Move.STORED, alias)

    def _read(self, reads: Iterable[Read], alias: Use) -> None:
        for read, others in reads:
            self._go(read, alias, others)

    def _write_field(self, target: Node, key: str, alias: Use) -> None:
        holder = target.form.target if isinstance(target.form, forms.Member) else None
        owners = classes_of(self._flow, holder) if holder else filter(None, [class_around(target)])
        trees = [self._flow.tree, *(call.tree for call, _ in alias.stack)]
        is_followed = False
        for owner in owners if key else ():
            self._read(field_reads(self._flow, target, owner, key, trees), alias)
            is_followed = True
        if not (is_followed or (holder and self._put_in(holder, key, alias))):
            self._record(Move.STORED, alias)

    def _put_in(self, container: Node, key: str, alias: Use) -> bool:
        """Follows a container that the value is added to, if it is a literal of the program's own."""
        values = [unedited(value) for value in self._flow.local.values(container)]
        literals = [value.node for value in values if isinstance(value, Record | Items)]
        if len(literals) < len(values) or not all(
            isinstance(each.form, forms.Mapping | forms.Array) and not _has_methods(each) for each in literals
        ):
            return False
        for literal in literals:
            self._go(literal, alias._replace(keys=(*alias.keys, key)), () if key else [literal])
        return bool(literals)

    def _call(self, call: Node, alias: Use) -> None:
        self._record(Move.CALLED, alias)
        method, receiver = "".join(alias.path[-1:]), alias._replace(path=alias.path[:-1])
        if method in _RETURN_THEIR_RECEIVER:
            self._go(call, receiver, alias.arguments if method == "catch" else ())
        elif method == "then":
            for callback in alias.arguments[:1]:
                self._call_back(callback, 0, receiver)

    def _call_container(self, call: Node, method: str, alias: Use) -> None:
        """A method of a list that holds the value, or of a promise of such a container."""
        assert isinstance(call.form, forms.Call)
        behaviour, callbacks = self._flow.language.methods.get(method), call.form.arguments[:1]
        if behaviour in (Behaviour.EACH, Behaviour.MAP) and callbacks:
            self._call_back(callbacks[0], 0, alias._replace(keys=alias.keys[:-1]))
        elif behaviour is Behaviour.THEN and callbacks:
            self._call_back(callbacks[0], 0, alias)
        elif behaviour is not Behaviour.APPEND:
            self._record(Move.STORED, alias)

    def _pass(self, call: Node, alias: Use) -> None:
        assert isinstance(call.form, forms.Call)
        flow, callee = self._flow.local, call.form.callee
        is_appended = flow.language.methods.get(last_name(callee)) is Behaviour.APPEND
        if is_appended and isinstance(callee.form, forms.Member):
            if self._put_in(callee.form.target, "", alias):
                return
        if _RETURN_THEIR_ARGUMENT & external_paths(flow, callee):
            self._go(call, alias)
        elif not self._resolve(callee, alias):
            entered = [self._enter(call, each, alias) for each in flow.invocations(call)]
            if not (entered and all(entered)):
                self._record(Move.PASSED, alias)

    def _enter(self, call: Node, invocation: Invocation, alias: Use) -> bool:
        functions = [] if invocation.is_deferred else functions_run_by(self._flow.local, invocation.target)
        if len(functions) != 1 or len(alias.stack) >= _DEEPEST_CALL:
            return False
        function = functions[0]
        parameter = parameter_for(alias.node, invocation, function)
        if not parameter or any(function is running for _, running in alias.stack):
            return False
        before = len(self._pending)
        self._bind(parameter, alias._replace(stack=(*alias.stack, (call, function))))
        return len(self._pending) > before  # a function that ignores it is a stub, to be overridden

    def _bind(self, parameter: Node, alias: Use) -> None:
        function = parameter.parent
        has_one_caller = isinstance(function.parent.form, forms.Call) or (
            0 < times_named(function) <= 2 and not self._flow.language.is_public(function)
        )
        others = alias.others if has_one_caller else (*alias.others, parameter)
        self._write(parameter, alias._replace(node=parameter, others=others))

    def _call_back(self, callback: Node, index: int, alias: Use) -> None:
        functions = functions_in(self._flow.local, callback)
        for function in functions:
            for parameter in parameters_of(function)[index : index + 1]:
                self._bind(parameter, alias)
        if not (functions or (index == 0 and self._resolve(callback, alias))):
            self._record(Move.STORED, alias)

    def _resolve(self, function: Node, alias: Use) -> bool:
        """Follows the promise, if `function` is the `resolve` of one."""
        if not isinstance(function.form, forms.Name):
            return False
        place = self._flow.places.variable(function)
        promise = place.home and promise_around(place.home)
        first = parameters_of(place.home)[:1] if place.home else []
        if not (promise and first and place.writes and first[0].contains(place.writes[0])):
            return False
        others = (read for read in place.reads if read is not function)
        self._go(promise, alias, map(resolved_with, others))
        return True

    def _yield(self, pause: Node, alias: Use) -> None:
        """Into the caller's `with` block, which runs as if the `yield` had called it."""
        if not (alias.stack and alias.stack[-1][1] is pause.owner):
            self._record(Move.RETURNED, alias)
            return
        item = alias.stack[-1][0].parent
        if isinstance(item.form, forms.Assign) and item.form.operator == "with":
            block = next(above for above in item.ancestry() if isinstance(above.form, forms.With))
            self._write(item.form.target, alias._replace(stack=(*alias.stack, (pause, block))))
        elif not isinstance(item.form, forms.With):
            self._record(Move.STORED, alias)

    def _return(self, function: Node, alias: Use) -> None:
        if promise_around(function):
            return  # what an executor returns is thrown away
        if not (alias.stack and alias.stack[-1][1] is function):
            self._record(Move.RETURNED, alias)
            return
        call = alias.stack[-1][0]
        origin = call if function.contains(alias.origin) else alias.origin
        self._go(
            call, alias._replace(origin=origin, stack=alias.stack[:-1]), other_results(function, alias.node)
        )


def _picked(alias: Use, key: str) -> Use | None:
    """The alias after a member is taken. None where that leaves the value behind, or is not constant."""
    if not alias.keys:
        return alias._replace(path=(*alias.path, key)) if key else None
    held_at = alias.keys[-1]
    is_match = key == held_at or not key or (not held_at and key != "length")
    return alias._replace(keys=alias.keys[:-1]) if is_match else None


def _has_methods(literal: Node) -> bool:
    """An object whose own functions can reach what it holds."""
    return any(isinstance(node.form, forms.This) for node in literal.tree.nodes_of("this", literal))


def alternatives(operand: Node) -> list[Node]:
    """What a conditional, or an `a or b`, gives when it does not give this operand."""
    form = operand.parent.form
    choices = form.arms if isinstance(form, forms.Branch) else getattr(form, "operands", [])
    return [each for each in choices if each is not operand]
