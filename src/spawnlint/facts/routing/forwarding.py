"""What makes a function a wrapper: its callers choose what it runs or how, or get the child back.

Each test here looks only at what is passed on as it came. A function that lets its callers choose the
folder, one argument or the input's text is no wrapper, or much of a program would be one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Shell
from spawnlint.dataflow import mutations, sequences
from spawnlint.dataflow.values import (
    ABSENT,
    NUMBER,
    Constant,
    Edited,
    Items,
    Many,
    Pending,
    Record,
    Splat,
    Text,
    Unknown,
    Value,
    is_falsy,
    unedited,
)
from spawnlint.facts import guesses
from spawnlint.facts.exits.status import HANDLES, returned_results
from spawnlint.facts.shells.scripts import scripts_of
from spawnlint.modules.summary import Role
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

DECISIVE_OPTIONS = ("shell", "stdio", "stdin", "stdout", "stderr", "timeout", "env")
_MOST_VALUES = 200  # looked at for one command
Passed = tuple["Node", Role]  # a parameter, or for JavaScript's `arguments` its function


def passed_as_options(spawn: SpawnCall) -> Iterator[Passed]:
    """The parameters that decide a spawn's options. Its frames must be probes, for them to show."""
    flow = spawn.flow.brief
    habits = ("timeout", "env") if spawn.language == "python" else ("timeout", "env", "shell")
    for key in ("input", *DECISIVE_OPTIONS):
        for found in spawn.options[key].found:
            if not found.region:
                is_nested = getattr(found.value, "is_nested", False)
                yield from _as_parameter(found.value, Role.OPTION_VALUE if is_nested else Role.OPTIONS)
            elif key != "input" or spawn.language == "python":  # where input of the wrong type raises
                role = Role.HABIT if key in habits else Role.OPTION_VALUE
                yield from (each for value in flow.force(found.value) for each in _as_parameter(value, role))


def passed_as_command(spawn: SpawnCall) -> Iterator[Passed]:
    flow, role = spawn.flow.brief, role_of_command(spawn)
    for signature in spawn.signatures:
        yield from passed_in_command(flow, signature.command, role)
        yield from passed_in_command(flow, signature.argument_list, role)
        for listed in map(unedited, flow.force(signature.command)):  # `[program, "--version"]`
            for program in listed.items[:1] if type(listed) is Items else ():
                yield from passed_in_command(flow, program, role)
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
    """Those that are the whole command, start its line, or are spliced into its list.

    Of `["git", *flags, name]` that is `flags`, and of `f"{program} {name}"` it is `program`.
    """
    for value in _values_in(flow, command, _passed_on_parts):
        yield from _as_parameter(value, role)


def words_in(flow: Flow, command: Value) -> Iterator[Value]:
    """All that goes into a command. Unlike `sequences.expand`, this never multiplies."""
    return _values_in(flow, command, lambda parts, is_text: parts)


def _values_in(
    flow: Flow, command: Value, choose: Callable[[Sequence[Value], bool], Iterable[Value]]
) -> Iterator[Value]:
    """`choose` says which items of a list, or parts of a text, to look into."""
    pending, seen = [command], set[Value]()
    while pending and len(seen) < _MOST_VALUES:
        part = pending.pop()
        for value in flow.force(part.value if type(part) is Splat else part):
            if value in seen:
                continue
            seen.add(value)
            if type(value) is Edited:
                edits = mutations.edits_before_use(flow, value, None)[0]
                pending += (value.base, *choose([item for edit in edits for item in edit.items], False))
            elif type(value) is Many:
                pending.append(value.element)
            elif type(value) is Items:
                pending += choose(value.items, False)
            elif type(value) is Record:
                pending += choose([field.value for field in value.fields if field.value], False)
            elif type(value) is Text:
                pending += value.parts if sequences.is_list(flow, value) else choose(value.parts, True)
            else:
                yield value


def _passed_on_parts(parts: Sequence[Value], is_text: bool) -> list[Value]:
    if not is_text:
        return [item for item in parts if type(item) is Splat]
    first, *others = [each for each in parts if not (type(each) is Constant and each.value == "")] or [ABSENT]
    is_folder = others and type(others[0]) is Constant and str(others[0].value).startswith("/")
    return [*(() if is_folder else (first,)), *filter(_is_named_as_command, others)]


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
            yield function, Role.CHILD if spawn.api.gives in HANDLES and not use.member else Role.STATUS
    # Node gives a child pipes unless the caller says otherwise, so even a call with no options counts.
    if spawn.api.emits_error and spawn.options["stdio"].is_hidden:
        from spawnlint.facts.children.child import own_child_of

        if (child := own_child_of(spawn)) and not (child.uses_of("stdout") and child.uses_of("stderr")):
            yield from ((function_of(parameter), Role.CHILD) for parameter, _ in passed_as_options(spawn))
