"""The results of the library functions that pass values along. Each language says which is which."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.dataflow import members, sequences
from spawnlint.dataflow.mutations import fields_given
from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.texts import constant_strings, constants, formatted
from spawnlint.dataflow.values import (
    ABSENT,
    NUMBER,
    QUOTED,
    UNKNOWN_MODULE,
    Arguments,
    Closure,
    Constant,
    External,
    Field,
    Frame,
    Instance,
    Items,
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
    pending_arguments,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node

_QUOTING_NAME = r"(?i)quote|escape|shlex|saniti[sz]e|^_?(?:sh)?q$|^esc$"


def result(flow: Flow, node: Node, call: forms.Call, frame: Frame | None) -> Values | None:
    """What a call gives, or None if it is not of a library function that we know."""
    name = _called_name(call.callee)
    if name.lstrip("_").startswith(flow.names.helper_wrapper):
        return _wrapped(call, frame)
    if behaviour := flow.language.compiler_helper(name):
        return _function(flow, behaviour, node, call, frame)
    callees = flow.values(call.callee, frame)
    if _is_quoting(name) and not any(map(_only_adds_quotes, callees)):
        return (QUOTED,)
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
    return (Partial(Pending(call.arguments[0], frame), Arguments(), "helper"),) if call.arguments else None


def _called_name(callee: Node) -> str:
    while isinstance(form := callee.form, forms.Operation) and form.operator == ",":
        callee = form.operands[-1]
    name = last_name(callee)
    is_default_export = name in ("default", "_") and isinstance(form, forms.Member)
    return last_name(form.target) if is_default_export and isinstance(form, forms.Member) else name


def _is_quoting(name: str) -> bool:
    return re.search(_QUOTING_NAME, name) is not None and not re.search(r"(?i)un(?:quote|escape)", name)


def _only_adds_quotes(function: Value) -> bool:
    """A function of this file that, whatever its name, looks at none of the characters."""
    body = getattr(function.node.form, "body", None) if type(function) is Closure else None
    return bool(body and "(" not in body.text.replace("JSON.stringify(", "") and "for " not in body.text)


def bases_of(flow: Flow, owner: Node | None) -> Values:
    form = owner and owner.form
    bases = form.bases if isinstance(form, forms.Class) else []
    return distinct(value for base in bases for value in flow.values(base)) or (Unknown(owner),)


def _function(flow: Flow, behaviour: str, node: Node, call: forms.Call, frame: Frame | None) -> Values | None:
    arguments = pending_arguments(call, frame)
    match behaviour, arguments.positional:
        case "import", [specifier, *_]:
            return _imported(flow, call, specifier)
        case ("same", [value, *_]) | ("last", [_, value]):
            return flow.force(value)
        case "same", []:
            return (Items(node, ()),)
        case "merge", sources:
            return (Record(node, [*(Field(None, source) for source in sources), *arguments.keywords]),)
        case "assign" | "define" | "describe", [first, *_]:
            return (Record(node, [Field(None, first), *fields_given(flow, behaviour, call, frame)]),)
        case "omit", [source, keys, *_]:
            removed = [Field(key, None) for key in sequences.elements(flow, keys, node)]
            return (Record(node, [Field(None, source), *removed]),)
        case "spread-arrays", [first, second, *_]:
            return (Items(node, [Splat(first), Splat(second)]),)
        case "member", [container, key, *default]:
            return _member_or(flow, container, key, default, node)
        case "partial", [target, *given]:
            return (Partial(target, Arguments(given, arguments.keywords)),)
        case "promisify", [target]:
            return (Partial(target, Arguments(), "promisify"),)
        case "super", _:
            return bases_of(flow, class_around(node))
        case "map", [function, container]:
            return _mapped(flow, container, function, node, frame)
        case "printf", [template, *given]:
            return _formatted(flow, template, "%", Arguments(given), node)
        case "path", parts:
            return (Text([piece for part in parts for piece in (Constant("/"), _as_text(part))][1:]),)
    return _always(behaviour, node)


def _always(behaviour: str, node: Node) -> Values | None:
    return {
        "number": (NUMBER,),
        "numbers": (Many(NUMBER),),
        "quoted": (QUOTED,),
        "words": (Many(Unknown(node)),),
    }.get(behaviour)


def _imported(flow: Flow, call: forms.Call, specifier: Value) -> Values:
    names = constant_strings(flow, specifier)
    if last_name(call.callee) == "__import__" and len(call.arguments) + len(call.keywords) == 1:
        names = [name.partition(".")[0] for name in names]
    return tuple(External(flow.language.module_path(name)) for name in names) or (External(UNKNOWN_MODULE),)


def _method(
    flow: Flow, behaviour: str, receiver: Pending, node: Node, call: forms.Call, frame: Frame | None
) -> Values | None:
    arguments = pending_arguments(call, frame)
    match behaviour, arguments.positional:
        case "same", _:
            return flow.force(receiver)
        case "filter", [Pending(node=test), *_]:
            return (Unknown(node),) if flow.tree.find("input", test) else flow.force(receiver)
        case "get" | "pop" | "setdefault", [key, *default]:
            return _member_or(flow, receiver, key, default or [Constant(None)], node)
        case "bind", [_, *given]:
            return (Partial(receiver, Arguments(given)),)
        case "map", [function, *_]:
            return _mapped(flow, receiver, function, node, frame)
        case "concat", others:
            return (_concatenated(flow, receiver, list(others), node),)
        case "join-argument", [container]:
            return _joined(flow, container, receiver)
        case "join-receiver", separators:
            return _joined(flow, receiver, separators[0] if separators else Constant(","))
        case "replace", [_, replacement, *_]:
            texts = constants(flow, replacement) or ()
            is_inert = bool(texts) or flow.force(replacement) == (QUOTED,)
            is_escaping = any("\\" in str(text) or "'" in str(text) for text in texts)
            return (QUOTED,) if is_escaping else (Text([receiver] if is_inert else [receiver, replacement]),)
        case "format", _:
            return _formatted(flow, receiver, "{", arguments, node)
        case "substitute", mappings:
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
    if type(function) is Pending and _is_quoting(last_name(function.node)):
        return (Many(QUOTED),)
    element = OneOf(sequences.elements(flow, container, node))
    results: list[Value] = []
    for each in flow.force(function):
        if type(each) is Closure and not (frame and each.node in frame.stack):
            results += flow.returned(each.node, Frame(each, Arguments([element]), frame))
        else:
            is_text = type(each) is External and flow.language.functions.get(each.path) == "same"
            results.append(element if is_text else Unknown(node))
    return (Many(OneOf(tuple(results))),)


def _as_text(item: Value) -> Value:
    if type(item) is not Splat:
        return item
    return item.value.element if type(item.value) is Many else item.value


def _joined(flow: Flow, container: Value, separator: Value) -> Values:
    def text(items: Values) -> Text:
        # A stretch of unknown length stands twice, since its items are joined to one another too.
        elements = [_as_text(item) for item in items for _ in range(2 if type(item) is Splat else 1)]
        return Text([piece for element in elements for piece in (separator, element)][1:])

    return tuple(map(text, sequences.expand(flow, [Splat(container)])))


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
