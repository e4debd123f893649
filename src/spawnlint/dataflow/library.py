"""The results of the library functions that pass values along. Each language says which is which."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spawnlint.dataflow import members, sequences
from spawnlint.dataflow.mutations import fields_given, names_key
from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.quoting import BY_QUOTING, Escaped
from spawnlint.dataflow.texts import constant_strings, formatted
from spawnlint.dataflow.values import (
    ABSENT,
    NUMBER,
    UNKNOWN_MODULE,
    Arguments,
    Closure,
    Constant,
    External,
    Field,
    Frame,
    Instance,
    Items,
    Layer,
    Many,
    OneOf,
    Partial,
    Pending,
    Record,
    Splat,
    Text,
    Unknown,
    Value,
    Values,
    distinct,
    is_speculative,
    pending_arguments,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow


def result(flow: Flow, node: Node, call: forms.Call, frame: Frame | None) -> Values | None:
    """What a call gives, or None if it is not of a library function that we know."""
    name = _called_name(call.callee)
    if name.lstrip("_").startswith(flow.names.helper_wrapper):
        return _wrapped(call, frame)
    if behaviour := flow.language.compiler_helper(name):
        return _function(flow, behaviour, node, call, frame)
    callees = flow.values(call.callee, frame)
    for callee in callees:
        if type(callee) is External and callee.path.endswith("." + flow.names.helper_wrapper):
            return _wrapped(call, frame)
        if type(callee) is External and (behaviour := flow.language.functions.get(callee.path)):
            return _function(flow, behaviour, node, call, frame)
    behaviour = flow.language.methods.get(name)
    is_own = any(type(callee) in (Closure, Instance, Partial) for callee in callees)
    if behaviour and not is_own and isinstance(call.callee.form, forms.Member):
        return _method(flow, behaviour, Pending(call.callee.form.target, frame), node, call, frame)
    return None


def _wrapped(call: forms.Call, frame: Frame | None) -> Values | None:
    return (
        (Partial(Pending(call.arguments[0], frame), Arguments(), Layer.HELPER),) if call.arguments else None
    )


def _called_name(callee: Node) -> str:
    while isinstance(form := callee.form, forms.Operation) and form.operator == ",":
        callee = form.operands[-1]
    name = last_name(callee)
    is_default_export = name in ("default", "_") and isinstance(form, forms.Member)
    return last_name(form.target) if is_default_export and isinstance(form, forms.Member) else name


def bases_of(flow: Flow, owner: Node | None) -> Values:
    form = owner and owner.form
    bases = form.bases if isinstance(form, forms.Class) else []
    return distinct(value for base in bases for value in flow.values(base)) or (Unknown(owner),)


def _function(flow: Flow, behaviour: str, node: Node, call: forms.Call, frame: Frame | None) -> Values | None:
    arguments = pending_arguments(call, frame)
    match behaviour, arguments.positional:
        case Behaviour.IMPORT, [specifier, *_]:
            return _imported(flow, call, specifier)
        case (Behaviour.SAME, [value, *_]) | (Behaviour.LAST, [_, value]):
            return flow.force(value)
        case Behaviour.SAME, []:
            return (Items(node, ()),)
        case Behaviour.MERGE, sources:
            return (Record(node, [*(Field(None, source) for source in sources), *arguments.keywords]),)
        case Behaviour.ASSIGN | Behaviour.DEFINE | Behaviour.DESCRIBE, [first, *_]:
            return (Record(node, [Field(None, first), *fields_given(flow, behaviour, call, frame)]),)
        case Behaviour.OMIT, [source, keys, *_]:
            removed = [Field(key, None) for key in sequences.elements(flow, keys, node)]
            return (Record(node, [Field(None, source), *removed]),)
        case Behaviour.SPREAD_ARRAYS, [first, second, *_]:
            return (Items(node, [Splat(first), Splat(second)]),)
        case Behaviour.MEMBER, [container, key, *default]:
            return _member_or(flow, container, key, default, node)
        case Behaviour.PARTIAL, [target, *given]:
            return (Partial(target, Arguments(given, arguments.keywords)),)
        case Behaviour.PROMISIFY, [target]:
            return (Partial(target, Arguments(), Layer.PROMISIFY),)
        case Behaviour.SUPER, _:
            return bases_of(flow, class_around(node))
        case Behaviour.MAP, [function, container]:
            return _mapped(flow, container, function, node, frame)
        case Behaviour.PRINTF, [template, *given]:
            return _formatted(flow, template, "%", Arguments(given), node)
        case Behaviour.PATH, parts:
            return (Text([piece for part in parts for piece in (Constant("/"), _as_text(part))][1:]),)
        case Behaviour.QUOTE, [text, *_]:
            return (Escaped(text, BY_QUOTING),)
        case Behaviour.REGEX | Behaviour.REGEX_REPLACE, given:
            from spawnlint.dataflow import replacing

            return replacing.by_function(flow, behaviour, given, frame)
    return _always(behaviour, node)


def _always(behaviour: str, node: Node) -> Values | None:
    match behaviour:
        case Behaviour.NUMBER:
            return (NUMBER,)
        case Behaviour.NUMBERS:
            return (Many(NUMBER),)
        case Behaviour.WORDS:
            return (Many(Unknown(node)),)
    return None


def _imported(flow: Flow, call: forms.Call, specifier: Value) -> Values:
    names = constant_strings(flow, specifier)
    if last_name(call.callee) == "__import__" and len(call.arguments) + len(call.keywords) == 1:
        names = [name.partition(".")[0] for name in names]
    return tuple(flow.imported(name, call.callee) for name in names) or (External(UNKNOWN_MODULE),)


def _method(
    flow: Flow, behaviour: str, receiver: Pending, node: Node, call: forms.Call, frame: Frame | None
) -> Values | None:
    arguments = pending_arguments(call, frame)
    match behaviour, arguments.positional:
        case Behaviour.SAME, _:
            return flow.force(receiver)
        case Behaviour.FILTER, [Pending(node=test), *_]:
            return (Unknown(node),) if names_key(test, "input") else flow.force(receiver)
        case Behaviour.GET | Behaviour.POP | Behaviour.SETDEFAULT, [key, *default]:
            return _member_or(flow, receiver, key, default or [Constant(None)], node)
        case Behaviour.BIND, [_, *given]:
            return (Partial(receiver, Arguments(given)),)
        case Behaviour.MAP, [function, *_]:
            return _mapped(flow, receiver, function, node, frame)
        case Behaviour.CONCAT, others:
            return (_concatenated(flow, receiver, list(others), node),)
        case Behaviour.JOIN_ARGUMENT, [container]:
            return _joined(flow, container, receiver)
        case Behaviour.JOIN_RECEIVER, [new] if split := _split_by(receiver.node):
            text, old = (Pending(each, frame) for each in split)
            return _replaced(flow, Behaviour.REPLACE, text, [old, new], frame)
        case Behaviour.REPLACE | Behaviour.REPLACE_FIRST | Behaviour.REGEX_REPLACE, given:
            return _replaced(flow, behaviour, receiver, given, frame)
        case Behaviour.JOIN_RECEIVER, separators:
            return _joined(flow, receiver, separators[0] if separators else Constant(","))
        case Behaviour.FORMAT, _:
            return _formatted(flow, receiver, "{", arguments, node)
        case Behaviour.SUBSTITUTE, mappings:
            named = Arguments((), [*(Field(None, mapping) for mapping in mappings), *arguments.keywords])
            return _formatted(flow, receiver, "$", named, node)
    return _always(behaviour, node)


def _member_or(flow: Flow, container: Value, key: Value, default: list[Value], node: Node) -> Values:
    values = members.member(flow, flow.force(container), key, node)
    may_be_missing = any(value is ABSENT or type(unedited(value)) is Unknown for value in values)
    if default and may_be_missing:
        return distinct((*(value for value in values if value is not ABSENT), *flow.force(default[0])))
    return values


def _concatenated(flow: Flow, first: Value, others: list[Value], node: Node) -> Value:
    def is_list(part: Value) -> bool:
        return any(sequences.is_list(flow, value) for value in flow.force(part))

    def is_single(part: Value) -> bool:
        return all(type(unedited(value)) in (Constant, Text, Record) for value in flow.force(part))

    if is_list(first):
        return Items(node, [part if is_single(part) else Splat(part) for part in (first, *others)])
    return Text([first, *others], is_sum=True)


def _mapped(flow: Flow, container: Value, function: Value, node: Node, frame: Frame | None) -> Values:
    is_unseen = type(container) is Pending and _is_unseen(sequences.expand(flow, [Splat(container)]))
    # What is known of such a list, such as a filter that it has passed, is found from its expression.
    element = (
        Unknown(container.node)
        if is_unseen and type(container) is Pending
        else OneOf(sequences.elements(flow, container, node))
    )
    results: list[Value] = []
    for each in flow.force(function):
        behaviour = flow.language.functions.get(each.path) if type(each) is External else None
        if type(each) in (Closure, Partial):
            results += callback_results(flow, each, [element], frame) or [Unknown(node)]
        elif behaviour is Behaviour.QUOTE:
            results.append(Escaped(element, BY_QUOTING))
        else:
            is_number = behaviour is Behaviour.NUMBER
            results.append(element if behaviour is Behaviour.SAME else NUMBER if is_number else Unknown(node))
    return (Many(OneOf(tuple(results))),)


def callback_results(flow: Flow, function: Value, given: list[Value], caller: Frame | None) -> list[Value]:
    """What a callback returns, not yet evaluated. Nothing if it is unseen or recursive."""
    arguments = Arguments(given)
    if type(function) is Partial:
        arguments = Arguments([*function.arguments.positional, *given], function.arguments.keywords)
        function = next(iter(flow.force(function.target)), function)
    if type(function) is not Closure or (caller and function.node in caller.stack):
        return []
    frame = Frame(function, arguments, caller)
    return [Pending(node, frame) for node in results_of(function.node)]


def results_of(function: Node) -> list[Node]:
    """The expressions that a function returns."""
    form = function.form
    if not isinstance(form, forms.Function):
        return []
    if form.body.form is not forms.BLOCK:
        return [form.body]
    jumps = [node.form for node in function.tree.nodes_of("return", form.body) if node.owner is function]
    return [jump.value for jump in jumps if isinstance(jump, forms.Jump) and jump.value]


def _split_by(node: Node) -> tuple[Node, Node] | None:
    """`text` and `old` in `text.split(old)`."""
    match node.form:
        case forms.Call(callee=Node(form=forms.Member(target=text, key="split")), arguments=[old]):
            return text, old
    return None


def _replaced(
    flow: Flow, behaviour: str, receiver: Value, given: Sequence[Value], frame: Frame | None
) -> Values | None:
    from spawnlint.dataflow import replacing  # it reads regular expressions, which few runs need

    return replacing.by_method(flow, behaviour, receiver, given, frame)


def _as_text(item: Value) -> Value:
    if type(item) is not Splat:
        return item
    return item.value.element if type(item.value) is Many else item.value


def _joined(flow: Flow, container: Value, separator: Value) -> Values:
    def text(items: Values) -> Text:
        # A stretch of unknown length stands twice, since its items are joined to one another too.
        elements = [_as_text(item) for item in items for _ in range(2 if type(item) is Splat else 1)]
        return Text([piece for element in elements for piece in (separator, element)][1:])

    lists = sequences.expand(flow, [Splat(container)])
    return (Text([container, separator, container]),) if _is_unseen(lists) else tuple(map(text, lists))


def _is_unseen(lists: list[Values]) -> bool:
    """Whether nothing is known of a list's items."""
    stretches = [
        unedited(_as_text(item)) if type(item) is Splat else None for items in lists for item in items
    ]
    return (
        bool(stretches)
        and all(type(each) in (Unknown, External) for each in stretches)
        and not all(map(is_speculative, filter(None, stretches)))
    )


def _formatted(flow: Flow, template: Value, style: str, arguments: Arguments, node: Node) -> Values | None:
    def argument(which: int | str) -> Value:
        if isinstance(which, int):
            return OneOf(
                tuple(
                    sequences.item(items, which, node)
                    for items in sequences.expand(flow, arguments.positional)
                )
            )
        return OneOf(tuple(found.value for found in flow.lookup(Record(node, arguments.keywords), which)))

    texts = constant_strings(flow, template)
    return tuple(formatted(text, style, argument) for text in texts) or None
