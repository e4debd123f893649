"""Following a value forwards, to the expressions that it can reach.

The steps here only propose where to look. Evaluating each proposal decides.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow import classes
from spawnlint.dataflow.forward_steps import Move, steps_from, steps_from_target
from spawnlint.dataflow.values import Closure, Constant, Instance, Items, Record, Value, unedited
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.damage import note_damaged_token
from spawnlint.syntax.targets import access_at, binder_of, call_of, last_name, member_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

_CONTAINER_FORMS = (forms.Mapping, forms.Array, forms.Function, forms.Call, forms.Spread)
_DEAD_ENDS = (Move.TESTED, Move.ENTERED, Move.STORED)
# A container, such as `{ spawn }`, is followed in case the value is taken out again. These bound that search:
_MOST_STEPS_IN_CONTAINER = 12  # since the value itself was last seen
_MOST_CONTAINER_STEPS = 100  # in all; each alias that is found allows some more
_MOST_MENTIONS = 500  # a function that is used more, such as a bundler's `__name`, is given everything
_MOST_MEMBER_USES = 20_000


def reach(
    flow: Flow,
    seeds: Iterable[Node],
    is_wanted: Callable[[Value], bool],
    members: frozenset[str] | None = None,
) -> list[Node]:
    """The aliases of a wanted value in the seeds' file. `members` are the only ones of it that matter.

    From the `cp` of `import cp …; const tools = { cp }; tools.cp.exec()` it finds `tools.cp`.
    """
    containers: set[Node] = set()  # the literals and functions that hold or return one
    seen: set[Node] = set()
    container_steps_left = _MOST_CONTAINER_STEPS
    aliases, pending = [], deque((seed, 0) for seed in seeds)
    while pending:
        node, distance = pending.popleft()  # in steps from the last alias
        if node in seen:
            continue
        seen.add(node)
        if distance > 1 and (container_steps_left := container_steps_left - 1) < 0:
            continue
        note_damaged_token(node)
        is_target = node.form is forms.OTHER and binder_of(node)  # the name of a JavaScript field
        values = [unedited(each) for each in (flow.assigned(node, None) if is_target else flow.values(node))]
        if is_alias := any(map(is_wanted, values)):
            aliases.append(node)
            container_steps_left += 2 * _MOST_STEPS_IN_CONTAINER
        elif distance > _MOST_STEPS_IN_CONTAINER or not any(
            isinstance(value, Record | Items | Closure) and value.node in containers for value in values
        ):
            continue
        if is_alias and (call_of(node) or not (flow.is_thorough or _is_named_here(node))):
            continue
        if is_alias and all(type(value) is Constant for value in values):
            pending += ((onward, 1) for onward in _onward_from_name(flow, node))
            continue
        for onward in _onward(flow, node, members if is_alias else None):
            if isinstance(onward.form, _CONTAINER_FORMS) and onward.contains(node):
                if onward not in containers:
                    containers.add(onward)
                    seen.discard(onward)
            elif _is_rest_parameter(onward):
                containers.add(onward)
            pending.append((onward, 1 if is_alias else distance + 1))
    return aliases


def _is_named_here(node: Node) -> bool:
    """With less effort, a value is followed only into the variables and members that it is assigned to."""
    return (
        isinstance(node.form, forms.Function)
        or isinstance(node.parent.form, forms.Assign)
        or bool(binder_of(node))
    )


def _onward_from_name(flow: Flow, text: Node) -> list[Node]:
    """The name of a module or a member, in a string, goes by variables to `require` or to brackets."""
    if binder_of(text):
        return flow.places.mentions(text) if isinstance(text.form, forms.Name) else []
    above = text.parent.form
    if isinstance(above, forms.Assign):
        return [above.target]
    return [text.parent] if isinstance(above, forms.Call | forms.Member | forms.Branch) else []


def _is_rest_parameter(node: Node) -> bool:
    return isinstance(node.form, forms.Spread) and isinstance(node.parent.form, forms.Function)


def _onward(flow: Flow, node: Node, members: frozenset[str] | None) -> Iterator[Node]:
    is_target = binder_of(node) is not None
    if isinstance(node.form, forms.Function) and node.form.name:
        yield node.form.name
    for move, onward, key in steps_from_target(node) if is_target else steps_from(node):
        if move is Move.IN_VARIABLE:
            yield from flow.places.mentions(node, members)
        elif move is Move.IN_FIELD:
            if key not in ("exports", "default"):  # what a module exports is for other files
                yield from member_uses(flow, key, node.tree)
        elif move not in _DEAD_ENDS or isinstance(onward.form, forms.Operation):
            yield onward
            yield from () if is_target else _beyond(flow, move, onward, key)


def _beyond(flow: Flow, move: Move, onward: Node, key: str) -> Iterator[Node]:
    """Where else a step can lead: into a function, or to the `this.key` of an object's methods."""
    if move is Move.PASSED and isinstance(form := onward.form, forms.Call):
        if not flow.language.compiler_helper(last_name(form.callee)):
            yield from _parameters_fed_by(flow, onward)
    elif move is Move.PICKED and key in flow.language.methods and (call := call_of(onward)):
        yield from (call, *_callback_parameters(call))
    elif move is Move.WRAPPED and onward.type == "object" and onward.tree.find("this", onward):
        yield from member_uses(flow, key, onward.tree)


def _parameters_fed_by(flow: Flow, call: Node) -> Iterator[Node]:
    for invocation in flow.invocations(call):
        for function in functions_run_by(flow, invocation.target):
            if function.tree is call.tree and times_named(function) <= _MOST_MENTIONS:
                yield from parameters_of(function)


def functions_run_by(flow: Flow, callee: Value) -> list[Node]:
    """The function that calling a value runs. For a class, that is its constructor."""
    if type(callee) is Instance:
        name = flow.language.constructor if callee.is_class else "__call__"
        return [method.node for method in classes.methods(flow, Instance(callee.node), name)]
    return [callee.node] if type(callee) is Closure else []


def parameters_of(function: Node) -> list[Node]:
    return function.form.parameters if isinstance(function.form, forms.Function) else []


def times_named(function: Node) -> int:
    """Roughly how often the file uses a function, and so what it costs to find the calls."""
    above = function.parent.form
    name = above.target if isinstance(above, forms.Assign) else getattr(function.form, "name", None)
    word = name and (last_name(name) or name.text)
    return len(function.tree.find(word, function.owner)) if word and word != "constructor" else 0


def _callback_parameters(call: Node) -> list[Node]:
    assert isinstance(call.form, forms.Call)
    return [parameter for callback in call.form.arguments[:1] for parameter in parameters_of(callback)[:1]]


def member_uses(flow: Flow, key: str, tree: Tree | None = None) -> tuple[Node, ...]:
    """Every `something.key` and `something["key"]` in a file, by default the one being checked."""
    return flow.ask(_member_uses, key, tree or flow.tree)


def _member_uses(flow: Flow, key: str, tree: Tree) -> tuple[Node, ...]:
    offsets = [offset for offset in tree.find(key, tree.root) if tree.code[offset - 1] in b".'\"`"]
    accesses = (access_at(tree.at(offset), key) for offset in offsets[:_MOST_MEMBER_USES])
    return tuple(access for access in accesses if access)


def calls_using(flow: Flow, function: Node) -> list[Node]:
    """The calls that may run a function: directly, by `.call` and its kin, or as an argument."""
    if isinstance(function.parent.form, forms.Call):
        return [function.parent]
    access = member_of(function)
    behaviour = access and flow.language.methods.get(last_name(access))
    call = access and behaviour in (Behaviour.CALL, Behaviour.APPLY) and call_of(access)
    return [call] if call else []
