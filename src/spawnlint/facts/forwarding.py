"""What makes a function a wrapper: its callers choose what it runs or how, or get the child back.

Each test here looks only at what is passed on as it came. A function that lets its callers choose the
folder, one argument or the input's text is no wrapper, or much of a program would be one.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives, Shell
from spawnlint.dataflow import mutations, sequences
from spawnlint.dataflow.values import (
    NUMBER,
    Constant,
    Edited,
    Items,
    Many,
    Pending,
    Splat,
    Text,
    Unknown,
    Value,
    is_falsy,
    unedited,
)
from spawnlint.facts import guesses
from spawnlint.facts.shell import scripts_of
from spawnlint.facts.status import returned_results
from spawnlint.modules.summary import Role
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

DECISIVE_OPTIONS = ("shell", "stdio", "stdin", "stdout", "stderr", "timeout", "env")
_HANDLES = (Gives.PROCESS, Gives.ASYNCIO, Gives.BUFFERED)
_MOST_VALUES = 200  # looked at for one command
Passed = tuple["Node", Role]  # a parameter, or for JavaScript's `arguments` its function


def passed_as_options(spawn: SpawnCall) -> Iterator[Passed]:
    """The parameters that decide a spawn's options. Its frames must be probes, for them to show."""
    flow = spawn.flow.brief
    for key in ("input", *DECISIVE_OPTIONS):
        for found in spawn.options[key].found:
            if not found.span:
                yield from _as_parameter(found.value, Role.OPTIONS)
            elif key != "input":
                yield from (
                    each
                    for value in flow.force(found.value)
                    for each in _as_parameter(value, Role.OPTION_VALUE)
                )


def passed_as_command(spawn: SpawnCall) -> Iterator[Passed]:
    flow, role = spawn.flow.brief, role_of_command(spawn)
    for signature in spawn.signatures:
        yield from passed_in_command(flow, signature.command, role)
        yield from passed_in_command(flow, Splat(signature.argument_list), role)
    for script in () if spawn.uses_shell else scripts_of(spawn):
        yield from passed_in_command(flow, script.text, Role.SHELL_TEXT)


def role_of_command(spawn: SpawnCall) -> Role:
    """Where a caller turns the shell on, the parameter that does so has a role of its own."""
    may_use_shell = spawn.api.shell is not Shell.NEVER
    if spawn.api.shell is Shell.OPTION:
        values = map(unedited, spawn.options["shell"].values)
        may_use_shell = any(
            not (is_falsy(value) or value is NUMBER or getattr(value, "parameter", None)) for value in values
        )
    return Role.SHELL_TEXT if may_use_shell else Role.ARGUMENTS


def passed_in_command(flow: Flow, command: Value, role: Role) -> Iterator[Passed]:
    for value in command_values(flow, command, is_whole=False):
        yield from _as_parameter(value, role)


def command_values(flow: Flow, command: Value, *, is_whole: bool) -> Iterator[Value]:
    """What a command starts with and the lists that are spliced into it or, `is_whole`, all that is in it.

    In `["git", *flags, name]` those are `"git"` and `flags`. Unlike `sequences.expand`, this never multiplies.
    """
    pending, seen = [(command, True)], set[Value]()
    while pending and len(seen) < _MOST_VALUES:
        part, is_first = pending.pop()
        is_spliced = type(part) is Splat
        for value in flow.force(part.value if type(part) is Splat else part):
            if value in seen:
                continue
            seen.add(value)
            if type(value) is Edited:
                edits = mutations.timeline(flow, value, None).latest(value.use, lambda _: False, value.since)[
                    0
                ]
                pending += (
                    (item, False) for edit in edits for item in edit.items if is_whole or type(item) is Splat
                )
                pending.append((Splat(value.base) if is_spliced else value.base, is_first))
            elif type(value) is Many:
                pending.append((value.element, is_first))
            elif type(value) is Items:
                leads = is_first and not is_spliced
                pending += (
                    (item, leads and not index)
                    for index, item in enumerate(value.items)
                    if is_whole
                    or type(item) is Splat
                    or (is_first and not index and (leads or type(command) is not Splat))
                )
            elif type(value) is Text and sequences.is_list(flow, value):
                pending += ((Splat(each), is_first and not index) for index, each in enumerate(value.parts))
            elif type(value) is Text:
                parts = [each for each in value.parts if not (type(each) is Constant and each.value == "")]
                pending += (
                    (each, not index)
                    for index, each in enumerate(parts)
                    if is_whole or (is_first and not index) or _is_named_as_command(each)
                )
            else:
                yield value


def _is_named_as_command(part: Value) -> bool:
    """As in `f"sudo {command}"`."""
    return type(part) is Pending and guesses.content_of(last_name(part.node)) is guesses.Content.SHELL_TEXT


def _as_parameter(value: Value, role: Role) -> Iterator[Passed]:
    if type(value := unedited(value)) is Unknown and value.parameter:
        yield value.parameter, role


def function_of(parameter: Node) -> Node:
    return parameter if isinstance(parameter.form, forms.Function) else parameter.owner


def returned_from(spawn: SpawnCall, call: Node) -> Iterator[tuple[Node, Role]]:
    """The function around `call`, if any, that returns the child or its status, or a promise of either."""
    for use in returned_results(spawn):
        if (function := use.node.owner).contains(call) and function is not call:
            yield function, Role.CHILD if spawn.api.gives in _HANDLES and not use.member else Role.STATUS
