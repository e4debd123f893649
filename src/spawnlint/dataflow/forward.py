"""Following a value forwards, to the expressions that it can reach.

The steps here only propose where to look. Evaluating each proposal decides.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.values import Closure, Constant, Instance, Items, Record, Value, unedited
from spawnlint.syntax import forms
from spawnlint.syntax.damage import note_damaged_token
from spawnlint.syntax.targets import access_at, binder_of, call_of, last_name, member_of, parts_of

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node

_HOLDING_FORMS = (forms.Mapping, forms.Array, forms.Function, forms.Call, forms.Spread)
# How far objects are followed for the sake of what they hold: in a row, and before a find allows more.
_MOST_STEPS_HELD, _MOST_HOLDERS = 12, 100
_MOST_MENTIONS = 500  # a function that is used more, such as a bundler's `__name`, is given everything
_MOST_MEMBER_USES = 20_000


def reach(
    flow: Flow,
    seeds: Iterable[Node],
    is_wanted: Callable[[Value], bool],
    members: frozenset[str] | None = None,
) -> list[Node]:
    """The expressions that can be a wanted value. `members` are the only ones of it that matter."""
    holders: set[Node] = set()  # the literals and functions that hold or return one
    seen: set[Node] = set()
    holders_left = _MOST_HOLDERS
    carriers, pending = [], deque((seed, 0) for seed in seeds)
    while pending:
        node, steps_held = pending.popleft()
        if node in seen:
            continue
        seen.add(node)
        if steps_held > 1 and (holders_left := holders_left - 1) < 0:
            continue
        note_damaged_token(node)
        is_target = node.form is forms.OTHER and binder_of(node)  # the name of a JavaScript field
        values = [unedited(each) for each in (flow.assigned(node, None) if is_target else flow.values(node))]
        if is_carrier := any(map(is_wanted, values)):
            carriers.append(node)
            holders_left += 2 * _MOST_STEPS_HELD
        elif steps_held > _MOST_STEPS_HELD or not any(
            isinstance(value, Record | Items | Closure) and value.node in holders for value in values
        ):
            continue
        if is_carrier and (call_of(node) or not (flow.is_thorough or _is_named_here(node))):
            continue
        if is_carrier and all(type(value) is Constant for value in values):
            pending += ((onward, 1) for onward in _onward_from_name(flow, node))
            continue
        for onward in _onward(flow, node, members if is_carrier else None):
            if onward not in holders and isinstance(onward.form, _HOLDING_FORMS) and onward.contains(node):
                holders.add(onward)
                seen.discard(onward)
            elif _is_rest_parameter(onward):
                holders.add(onward)
            pending.append((onward, 1 if is_carrier else steps_held + 1))
    return carriers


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
    if binder := binder_of(node):
        yield from _from_target(flow, node, binder, members)
        return
    parent = node.parent
    if isinstance(node.form, forms.Function) and node.form.name:
        yield node.form.name
    match parent.form:
        case forms.Assign(target=target):
            yield from (target, parent)
        case forms.Default(target=target):
            yield target
        case forms.Loop(target=target):
            yield from [target] if target else []
        case forms.Jump(keyword="return") | forms.Function():
            yield node.owner
        case forms.Call(callee=callee):
            yield parent
            if node is not callee and not flow.language.compiler_helper(last_name(callee)):
                yield from _parameters_fed_by(flow, parent)
        case forms.Member(target=target) if node is target:
            yield parent
            if (call := call_of(parent)) and last_name(parent) in flow.language.methods:
                yield from (call, *_callback_parameters(call))
        case forms.Mapping(entries=entries):
            yield parent
            if flow.language.name == "javascript" and flow.tree.find("this", parent):
                keys = [entry.key for entry in entries if entry.value is node and isinstance(entry.key, str)]
                yield from (use for key in keys for use in member_uses(flow, key))
        case forms.Spread() if isinstance(parent.parent.form, forms.Call):
            yield from _parameters_fed_by(flow, parent.parent)
        case forms.Operation() | forms.Branch() | forms.Array() | forms.Spread() | forms.Template():
            yield parent


def _from_target(flow: Flow, target: Node, binder: Node, members: frozenset[str] | None) -> Iterator[Node]:
    yield from parts_of(target)
    if isinstance(target.form, forms.Name):
        yield from flow.places.mentions(target, members)
    owner = class_around(binder)
    is_field = owner and (binder.owner is owner.owner or target.start > target.parent.start)
    if isinstance(target.form, forms.Member):
        # What a module exports is for other files.
        yield from member_uses(flow, key) if (key := last_name(target)) not in ("exports", "default") else ()
    elif is_field and not parts_of(target):
        yield from member_uses(flow, target.text)


def _parameters_fed_by(flow: Flow, call: Node) -> Iterator[Node]:
    for invocation in flow.invocations(call):
        functions = [invocation.target]
        if type(invocation.target) is Instance:
            constructors = flow.places.field(invocation.target.node, flow.language.constructor).writes
            functions = [value for write in constructors for value in flow.assigned(write, None)]
        for function in functions:
            if type(function) is Closure and isinstance(function.node.form, forms.Function):
                yield from (
                    function.node.form.parameters if times_named(function.node) <= _MOST_MENTIONS else ()
                )


def times_named(function: Node) -> int:
    """Roughly how often the file uses a function, and so what it costs to find the calls."""
    above = function.parent.form
    name = above.target if isinstance(above, forms.Assign) else getattr(function.form, "name", None)
    word = name and (last_name(name) or name.text)
    return len(function.tree.find(word, function.owner)) if word and word != "constructor" else 0


def _callback_parameters(call: Node) -> Iterator[Node]:
    assert isinstance(call.form, forms.Call)
    for argument in call.form.arguments[:1]:
        yield from argument.form.parameters[:1] if isinstance(argument.form, forms.Function) else ()


def member_uses(flow: Flow, key: str) -> tuple[Node, ...]:
    """Every `something.key` and `something["key"]` in the file."""
    return flow.ask(_member_uses, key)


def _member_uses(flow: Flow, key: str) -> tuple[Node, ...]:
    tree = flow.tree
    offsets = [offset for offset in tree.find(key, tree.root) if tree.code[offset - 1] in b".'\"`"]
    accesses = (access_at(tree.at(offset), key) for offset in offsets[:_MOST_MEMBER_USES])
    return tuple(access for access in accesses if access)


def calls_using(flow: Flow, function: Node) -> list[Node]:
    """The calls that may run a function: directly, by `.call` and its kin, or as an argument."""
    if isinstance(function.parent.form, forms.Call):
        return [function.parent]
    access = member_of(function)
    call = access and flow.language.methods.get(last_name(access)) in ("call", "apply") and call_of(access)
    return [call] if call else []
