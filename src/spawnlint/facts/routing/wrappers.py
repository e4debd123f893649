"""The project's wrappers, and the calls of them that can add nothing to what the wrapper's own file shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.shells import SHELL_PROGRAMS, SHELL_VARIABLES
from spawnlint.dataflow.members import MISSING
from spawnlint.dataflow.values import (
    ABSENT,
    Constant,
    Edited,
    External,
    Frame,
    Items,
    Record,
    Value,
    unedited,
)
from spawnlint.facts.exits.status import exits_with_variable
from spawnlint.facts.routing.forwarding import DECISIVE_OPTIONS, Passed, words_in
from spawnlint.modules.summary import ANY_OPTION, Forwards, Role
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name, without_default

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

_REPORTED_OPTIONS = ("input", "inputFile", "preexec_fn", "nodeOptions", *DECISIVE_OPTIONS)
# Words that give a rule something to say about a command that no shell is asked for.
_NOTABLE_WORD = r"(?is)-[a-z]*c|/[ck]|.*(?:/dev/(?:std|fd)|/proc/self/fd).*|.*\.(?:cmd|bat)"


_LOUD_IN_TESTS = Role.OPTIONS | Role.OPTION_VALUE | Role.CHILD


class Wrapper:
    def __init__(self, function: Node) -> None:
        assert isinstance(function.form, forms.Function)
        self.function, self.parameters = function, function.form.parameters
        self.calls: list[Node] = []  # those in it that lead to a spawn
        self.roles = [Role(0)] * len(self.parameters)
        self.result = Role(0)

    @classmethod
    def described_by(cls, function: Node, forwards: Forwards) -> Wrapper:
        wrapper, tree = cls(function), function.tree
        *wrapper.roles, wrapper.result = map(Role, forwards[1])
        ends = ((span, tree.at(span[1] - 1).ancestry()) for span in forwards[2])
        wrapper.calls = [
            node
            for span, nodes in ends
            for node in nodes
            if node.span == span and isinstance(node.form, forms.Call)
        ]
        return wrapper

    @property
    def description(self) -> Forwards:
        roles = tuple(map(int, (*self.roles, self.result)))
        return self.function.start, roles, tuple(sorted(call.span for call in self.calls))

    def add(self, call: Node, passed: list[Passed], result: Role) -> bool:
        """True if that tells something new."""
        before = self.description
        self.calls += [call] if call not in self.calls else []
        self.result |= result
        for parameter, role in passed:
            if parameter in self.parameters:
                self.roles[self.parameters.index(parameter)] |= role
            else:
                self.result |= Role.OPTION_VALUE  # `arguments` can hold anything, so every call counts
        return self.description != before

    @property
    def plain_call(self) -> tuple[int, tuple[str, ...]] | None:
        """For `Export.plain_call`."""
        if self.result or any(role & Role.SHELL_TEXT for role in self.roles):
            return None
        decisive = [index for index, role in enumerate(self.roles) if role & ~Role.ARGUMENTS]
        keywords = (_keyword_of(self.parameters[index]) for index in decisive)
        is_spread = bool(self.parameters) and isinstance(self.parameters[0].form, forms.Spread)
        return (100 if is_spread else min(decisive, default=len(self.parameters))), tuple(keywords)

    @property
    def is_quiet_in_tests(self) -> bool:
        return not any(role & _LOUD_IN_TESTS for role in (*self.roles, self.result))

    def is_plain(self, flow: Flow, frame: Frame) -> bool:
        """Whether a call only chooses an ordinary command, and no rule follows its result."""
        if self.result & ~Role.STATUS or (self.result and flow.ask(exits_with_variable, flow.tree)[0]):
            return False
        # A constructor or a factory may have been given the options.
        for maker in (frame.outer, frame.receiver and frame.receiver.frame):
            given = (
                (*maker.arguments.positional, Record(self.function, maker.arguments.keywords))
                if maker
                else ()
            )
            for value in (value for each in given for value in flow.local.force(each)):
                if type(unedited(value)) is Record and not _is_plain_for(flow, value, Role.OPTIONS):
                    return False
        for parameter, role in zip(self.parameters, self.roles, strict=True):
            for value in flow.brief.parameter(parameter, frame) if role else ():
                if value is not ABSENT and not _is_plain_for(flow, value, role):
                    return False
        return True

    def kind_of_call(self, flow: Flow, frame: Frame) -> object:
        """Equal for two plain calls that neither the wrapper nor a rule can tell apart."""
        arguments = (flow.local.parameter(parameter, frame) for parameter in self.parameters)
        return self, *(frozenset(_kind_of(flow, value) for value in values) for values in arguments)

    def commands(self, flow: Flow, frame: Frame) -> Iterator[tuple[Value, Role]]:
        """What a call gives for the parameters that make up the command."""
        for parameter, role in zip(self.parameters, self.roles, strict=True):
            if role := role & (Role.ARGUMENTS | Role.SHELL_TEXT):
                yield from ((value, role) for value in flow.brief.parameter(parameter, frame))


def _kind_of(flow: Flow, value: Value, depth: int = 2) -> object:
    """Constants and the shape of literals. Of a list, only the program makes a difference."""

    def inner(part: Value | None) -> object:
        return (
            part and depth and frozenset(_kind_of(flow, each, depth - 1) for each in flow.local.force(part))
        )

    match value:
        case Constant(value=constant):
            return type(constant), constant
        case Record(fields=fields):
            return tuple((field.key, inner(field.value)) for field in fields)
        case Items(items=items):
            return Items, *map(inner, items[:1])
        case External(path=path):
            return path
    return value if type(value) is Edited else type(value)


def _keyword_of(parameter: Node) -> str:
    if isinstance(parameter.form, forms.Spread):
        return ANY_OPTION
    return last_name(without_default(parameter))


def _is_plain_for(flow: Flow, value: Value, role: Role) -> bool:
    is_record = type(unedited(value)) is Record
    if flow.settings.is_test and flow.language.name != "python" and not role & _LOUD_IN_TESTS:
        role = Role.ARGUMENTS
    if role == Role.OPTIONS:
        return is_record and all(flow.lookup(value, key) == (MISSING,) for key in _REPORTED_OPTIONS)
    return role == Role.ARGUMENTS and is_ordinary_command(flow, value)


def is_ordinary_command(flow: Flow, command: Value) -> bool:
    return not any(map(_is_notable, words_in(flow.brief, command)))


def _is_notable(word: Value) -> bool:
    if type(word) is External:
        return word.path.rpartition(".")[2] in SHELL_VARIABLES
    if type(word) is not Constant or not isinstance(text := word.value, str):
        return False
    program = text.rpartition("/")[2].rpartition("\\")[2].lower().removesuffix(".exe")
    return program in SHELL_PROGRAMS or re.fullmatch(_NOTABLE_WORD, text) is not None
