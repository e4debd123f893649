"""Which argument of a spawn call is the command, which the argument list, and which the options."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Shape
from spawnlint.dataflow import sequences
from spawnlint.dataflow.values import (
    ABSENT,
    Arguments,
    Closure,
    Edited,
    External,
    Field,
    Items,
    OneOf,
    Pending,
    Record,
    Splat,
    Unknown,
    Value,
    Values,
    unedited,
)
from spawnlint.facts import guesses
from spawnlint.facts.options import look_up_role
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.catalog.records import Api
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node


class Signature:
    __slots__ = ("argument_list", "command", "options")

    def __init__(self, command: Value, argument_list: Value, options: Value) -> None:
        self.command, self.argument_list, self.options = command, argument_list, options


def signatures(
    flow: Flow, api: Api, arguments: Arguments, call: Node, is_configured: bool
) -> Iterator[Signature]:
    if api.skipped:
        arguments = Arguments(arguments.positional[api.skipped :], arguments.keywords)
    if flow.language.name == "python":
        yield _python(flow, api, arguments, call)
        return
    for items in sequences.expand(flow, arguments.positional):
        if is_configured:
            yield Signature(sequences.item(items, 0, call), ABSENT, _among(flow, items))
            continue
        for signature in _javascript(flow, api, items, call):
            if arguments.keywords:  # bound before the call
                signature.options = Record(call, [*arguments.keywords, Field(None, signature.options)])
            yield signature


def _javascript(flow: Flow, api: Api, items: Values, call: Node) -> Iterator[Signature]:
    first, second, third = (sequences.item(items, index, call) for index in range(3))
    if api.shape is Shape.SPREAD:
        options = _among(flow, items[-1:])
        yield Signature(first, Items(call, items[1:] if options is ABSENT else items[1:-1]), options)
    elif any(type(item) is Splat for item in items[:3]):
        yield Signature(first, ABSENT, sequences.item(items[-1:], 0, call))
    elif api.shape is Shape.PROGRAM_THEN_LIST:
        yield _with_optional_list(flow, first, second, third)
    elif api.shape is Shape.PROGRAM_THEN_OPTIONS:
        yield Signature(first, _values_for(flow, api, second, "arguments"), second)
    elif api.shape is Shape.ARGV:
        has_only_options = _among(flow, items[:1]) is not ABSENT
        argv = _values_for(flow, api, first, "command") if has_only_options else first
        for words in sequences.expand(flow, [Splat(argv)]):
            program, rest = sequences.item(words, 0, call), sequences.rest(words, 1, call)
            yield Signature(program, rest, first if has_only_options else second)
    else:
        yield Signature(first, ABSENT, _not_callback(flow, second))


def _values_for(flow: Flow, api: Api, options: Value, role: str) -> Value:
    return OneOf(tuple(found.value for found in look_up_role(flow, api, options, role)))


def _python(flow: Flow, api: Api, arguments: Arguments, call: Node) -> Signature:
    positional, keywords = arguments.positional, list(arguments.keywords)
    if api.shape is Shape.SPREAD:
        return Signature(Items(call, positional), ABSENT, Record(call, keywords))
    if api.shape is Shape.ARGV and sum(type(item) is not Splat for item in positional) > 3:
        keywords.insert(0, Field(None, Unknown(call)))  # `stdin` and its kin, given by position
    options = Record(call, keywords)

    def named(*keys: str) -> Value | None:
        values = tuple(found.value for key in keys for found in flow.lookup(options, key) if found.region)
        return OneOf(values) if values else None

    listed = None
    if api.shape is Shape.PROGRAM_THEN_LIST:
        listed = positional[1] if len(positional) > 1 else named("args")
    if not positional:
        command = named("cmd", "command") or named("args") or Unknown(call)
    elif type(positional[0]) is Splat:
        command = OneOf(tuple(sequences.item(items, 0, call) for items in sequences.expand(flow, positional)))
    else:
        command = positional[0]
    return Signature(command, listed or ABSENT, options)


def _among(flow: Flow, items: Values) -> Value:
    records = [value for item in items for value in flow.force(item) if type(unedited(value)) is Record]
    return OneOf(tuple(records)) if records else ABSENT


def _not_callback(flow: Flow, argument: Value) -> Value:
    return OneOf(tuple(ABSENT if type(value) is Closure else value for value in flow.force(argument)))


def _with_optional_list(flow: Flow, command: Value, second: Value, third: Value) -> Signature:
    is_named_as_list = type(second) is Pending and guesses.is_argument_list(last_name(second.node))
    has_third = third is not ABSENT and (is_named_as_list or set(_kinds_nearby(flow, third)) == {Record})
    if has_third and Record not in _kinds_nearby(flow, second):
        return Signature(command, second, _not_callback(flow, third))
    ends_there = all(value is ABSENT for value in flow.force(_not_callback(flow, third)))
    lists, options = [], []
    for value in flow.force(second):
        kind = type(unedited(value))
        is_given_keys = type(value) is Edited and any(found.region for found in flow.lookup(value, "input"))
        if kind is Record or (
            kind in (Unknown, External) and (is_given_keys or (ends_there and not is_named_as_list))
        ):
            options.append(value)
        else:
            lists.append(ABSENT if kind is Closure else value)
    if lists or not options:
        options.append(_not_callback(flow, third))
    return Signature(command, OneOf(tuple(lists)) if lists else ABSENT, OneOf(tuple(options)))


def _kinds_nearby(flow: Flow, argument: Value) -> list[type[Value]]:
    return [type(unedited(value)) for value in flow.local.force(argument)]
