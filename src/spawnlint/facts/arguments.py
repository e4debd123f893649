"""Which argument of a spawn call is the command, which the argument list, and which the options."""

from __future__ import annotations

import re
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
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.catalog.records import Api
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node

_LIST_NAME = r"(?i)(?:args?|argv|arguments|params|parameters|flags|list|files|rest|cmd|command)\d*$"


class Signature:
    __slots__ = ("argument_list", "command", "options")

    def __init__(self, command: Value, argument_list: Value, options: Value) -> None:
        self.command, self.argument_list, self.options = command, argument_list, options


def signatures(
    flow: Flow, api: Api, arguments: Arguments, call: Node, is_configured: bool
) -> Iterator[Signature]:
    if flow.language.name == "python":
        yield _python(flow, api, arguments, call)
        return
    for items in sequences.expand(flow, arguments.positional):
        command = sequences.item(items, 0, call)
        if is_configured:
            yield Signature(command, ABSENT, _among(flow, items))
        elif any(type(item) is Splat for item in items[:3]):
            last = items[-1]
            yield Signature(command, ABSENT, sequences.item((last,), 0, call))
        elif api.shape is Shape.PROGRAM_THEN_LIST:
            yield _with_optional_list(
                flow, command, sequences.item(items, 1, call), sequences.item(items, 2, call)
            )
        else:
            yield Signature(command, ABSENT, _not_callback(flow, sequences.item(items, 1, call)))


def _python(flow: Flow, api: Api, arguments: Arguments, call: Node) -> Signature:
    positional, keywords = arguments.positional, list(arguments.keywords)
    if api.shape is Shape.SPREAD:
        return Signature(Items(call, positional), ABSENT, Record(call, keywords))
    if api.shape is Shape.ARGV and sum(type(item) is not Splat for item in positional) > 3:
        keywords.insert(0, Field(None, Unknown(call)))  # `stdin` and its kin, given by position
    options = Record(call, keywords)
    if not positional:
        named = [
            found.value
            for key in ("args", "cmd", "command")
            for found in flow.lookup(options, key)
            if found.span
        ]
        return Signature(OneOf(tuple(named)) if named else Unknown(call), ABSENT, options)
    if type(positional[0]) is not Splat:
        return Signature(positional[0], ABSENT, options)
    lists = sequences.expand(flow, positional)
    return Signature(OneOf(tuple(sequences.item(items, 0, call) for items in lists)), ABSENT, options)


def _among(flow: Flow, items: Values) -> Value:
    records = [value for item in items for value in flow.force(item) if type(unedited(value)) is Record]
    return OneOf(tuple(records)) if records else ABSENT


def _not_callback(flow: Flow, argument: Value) -> Value:
    return OneOf(tuple(ABSENT if type(value) is Closure else value for value in flow.force(argument)))


def _with_optional_list(flow: Flow, command: Value, second: Value, third: Value) -> Signature:
    is_named_as_list = type(second) is Pending and _is_named_as_list(second.node)
    has_third = third is not ABSENT and (is_named_as_list or set(_kinds_nearby(flow, third)) == {Record})
    if has_third and Record not in _kinds_nearby(flow, second):
        return Signature(command, second, _not_callback(flow, third))
    ends_there = all(value is ABSENT for value in flow.force(_not_callback(flow, third)))
    lists, options = [], []
    for value in flow.force(second):
        kind = type(unedited(value))
        is_given_keys = type(value) is Edited and any(found.span for found in flow.lookup(value, "input"))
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


def _is_named_as_list(node: Node) -> bool:
    return re.search(_LIST_NAME, last_name(node)) is not None
