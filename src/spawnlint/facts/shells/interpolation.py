"""The run-time values in shell text: where each lands, and whether it can do harm there."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.catalog.origins import Origin
from spawnlint.catalog.shells import Dialect
from spawnlint.dataflow.quoting import ALL_HAZARDS, BY_QUOTING, Escaped, Hazards, Quoting, hazards_of
from spawnlint.dataflow.values import Constant, External, OneOf, Pending, Text, Value, is_nothing, unedited
from spawnlint.facts import guesses
from spawnlint.facts.copies import copied_from, path_of
from spawnlint.facts.guesses import Content
from spawnlint.facts.shells.position import START, Position
from spawnlint.facts.shells.sketches import HOLE, sketch
from spawnlint.facts.taint.guards import ruled_out
from spawnlint.facts.taint.sources import (
    is_arithmetic,
    is_for_windows,
    is_inert,
    is_trusted_to_quote,
    sources_of,
)
from spawnlint.facts.taint.trail import Source
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_DEEPEST = 200
_MOST_POSITIONS = 4
_PARTS_TO_PEEK = 16  # where only the start of a text matters
# They put double quotes around text, and escape the ones inside it.
DOUBLE_QUOTERS = ("JSON.stringify", "json.dumps")
# Character swaps after which the POSIX reader finds the quotes of another dialect.
_AS_POSIX = {
    Dialect.POSIX: {},
    Dialect.POWERSHELL: str.maketrans("\\`", "/\\"),
    Dialect.CMD: str.maketrans("\\'#;", "/___"),
}


# Inside double quotes cmd acts on nothing that a Windows path can hold.
_FOR_CMD = BY_QUOTING & hazards_of(" &|<>")


class Role(Enum):
    COMMAND = auto()  # a whole command, so it is shell source
    PROGRAM = auto()
    ARGUMENT = auto()


class Hole:
    """A run-time value in shell text, as it is `written` there."""

    def __init__(
        self, flow: Flow, value: Value, written: Node, position: Position, role: Role, hazards: Hazards
    ) -> None:
        self._flow, self._value, self._hazards = flow, value, hazards
        self.written, self.position, self.role = written, position, role
        self.slot: Node | None = None  # the field of the command's template that it arrives through
        self.quoting = position.quoting

    @property
    def shown(self) -> Node:
        """Where a reader would look: `path` in `cat ${path}`, and not the parts that it was joined from."""
        return self.slot or self.written

    @cached_property
    def sources(self) -> list[Source]:
        """Those that may hold a character which is special here."""
        return sources_of(self._flow, self._value, self._hazards)

    @property
    def worst_origin(self) -> Origin:
        return max((source.origin for source in self.sources), default=Origin.PLAIN)

    @property
    def is_already_quoted(self) -> bool:
        """It was quoted for a shell, and then put inside quotes that undo that."""
        return any(
            type(each) is Escaped and each.removed == BY_QUOTING for each in self._flow.values(self.written)
        )

    @cached_property
    def danger(self) -> Origin | None:
        """The worst origin of what can do harm here, leaving out what is meant as shell text."""
        if self.role is Role.COMMAND:
            return None
        return max((source.origin for source in self.sources if not self._is_meant(source)), default=None)

    @property
    def rank(self) -> tuple[Origin, bool]:
        """Of values with equal origins, one outside quotes is the more dangerous."""
        return self.danger or Origin.PLAIN, self.quoting is Quoting.BARE

    @property
    def is_command_from_elsewhere(self) -> bool:
        return self.role is Role.COMMAND and any(
            each.origin is not Origin.OWN_PATH and not each.is_like_known_callers for each in self.sources
        )

    def _is_meant(self, source: Source) -> bool:
        """Whether a value is the program's own choice of what to run, or is shell text on purpose."""
        name = last_name(self.written)
        contents = {guesses.content_of(name), guesses.content_of(last_name(self.shown))}
        if self.position.starts_command and (
            Content.SHELL_TEXT in contents or source.origin <= Origin.SETTING
        ):
            return True
        # An origin that is only guessed from a name does not outweigh the name that the value has here.
        is_foreign = source.origin is Origin.THIRD_PARTY and source.content is not Content.FREE_TEXT
        if self.position.starts_word and not is_foreign:
            if Content.SHELL_TEXT in (guesses.content_of(name), source.content):
                return True
            # Whoever calls `git(args)` writes shell text, and is judged for it.
            if (
                source.origin is Origin.CALLER
                and Content.WORDS in contents
                and guesses.is_argument_list(name)
            ):
                return isinstance(self.written.parent.form, forms.Template | forms.Operation)
        return self.role is Role.PROGRAM and source.origin < Origin.ARGUMENT and not source.is_open_parameter


class HoleFinder:
    """Reads every text that a value can be, as a shell would, and notes the `holes` in it."""

    def __init__(self, call: SpawnCall, dialect: Dialect = Dialect.POSIX) -> None:
        self._flow, self._dialect = call.flow.brief, dialect
        self._calls = (call.node, *call.callers)  # a check may come between building the text and these
        self.holes: list[Hole] = []
        self._ends: dict[object, list[Position]] = {}

    def read(self, text: Value, position: Position = START) -> list[Hole]:
        written = text.node if type(text) is Pending else self._calls[-1]
        first = len(self.holes)
        self._read(text, written, position, "", _FOR_CMD if self._dialect is Dialect.CMD else ALL_HAZARDS, 0)
        for hole in self.holes[first:] if type(text) is Pending and not position.starts_command else ():
            hole.slot = written  # one argument of a list
        return self.holes

    def _read(
        self, value: Value, written: Node, at: Position, following: str, hazards: Hazards, depth: int
    ) -> list[Position]:
        """Where the shell can be after a value. `following` is the start of the text after it."""
        if type(value) is Pending and isinstance(literal := value.node.form, forms.Literal):
            value = Constant(literal.value)
        if type(value) is Constant:
            text = "" if is_nothing(value) else str(value.value).translate(_AS_POSIX[self._dialect])
            is_wrapped = self._dialect is Dialect.CMD and at.starts_command and text.startswith('""')
            return [at.after(text[is_wrapped:])]  # `cmd /s` takes a pair of quotes off
        key = (
            (value.node, value.frame) if type(value) is Pending else value,
            at,
            _role(at, following),
            hazards,
        )
        if not any(quoting is at.quoting for quoting, _ in hazards):
            return [at.after(HOLE)]
        if key not in self._ends:
            self._flow.spend(1)
            self._ends[key] = [at.after(HOLE)]  # for a text that is built from itself
            if depth < _DEEPEST and (
                ends := self._read_anew(value, written, at, following, hazards, depth + 1)
            ):
                self._ends[key] = list(dict.fromkeys(ends))[:_MOST_POSITIONS]
        return self._ends[key]

    def _read_anew(
        self, value: Value, written: Node, at: Position, following: str, hazards: Hazards, depth: int
    ) -> list[Position]:
        flow, role = self._flow, _role(at, following)
        values = [unedited(each) for each in flow.force(value)]
        texts = [
            each for each in values if type(each) in (Constant, Text, Escaped) or _is_double_quoted(each)
        ]
        is_one_word = role is Role.PROGRAM and not any(
            re.search("[ '\"]", sketch(flow, each, _PARTS_TO_PEEK)) for each in texts
        )
        if is_one_word or not any(type(each) is not Constant for each in texts):
            if not all(map(is_inert, values)):
                self._note(value, written, at, role, hazards)
            ends = [
                end
                for each in texts
                if type(each) is Constant
                for end in self._read(each, written, at, "", hazards, depth)
            ]
            return ends + ([at.after(HOLE)] if len(ends) < len(values) else [])
        if type(value) is Escaped:
            return self._read(value.text, written, at, following, hazards - value.removed, depth)
        if type(value) is Text:
            return (
                []
                if is_arithmetic(value)
                else self._read_parts(value, written, at, following, hazards, depth)
            )
        choices: Sequence[Value] | None = None
        if type(value) is OneOf:
            choices = [each for each in value.values if not is_for_windows(flow, each, written)]
        if type(value) is Pending:
            hazards -= ruled_out(flow, value)
            choices = self._one_step_back(value, values)
        if choices is None:
            choices = texts
            if any(each not in texts and not is_inert(each) for each in values):
                self._note(
                    OneOf(tuple(each for each in values if each not in texts)), written, at, role, hazards
                )
            if choices == [value]:  # quoted by a call whose frame is not known
                call = getattr(value, "call", None)
                choices = [Pending(call, None)] if call else []
        return [end for each in choices for end in self._read(each, written, at, following, hazards, depth)]

    def _one_step_back(self, value: Pending, values: list[Value]) -> list[Value] | None:
        flow, node = self._flow, value.node
        if isinstance(call := node.form, forms.Call) and call.arguments:
            text = Pending(call.arguments[0], value.frame)
            if path_of(flow, call.callee, value.frame) in DOUBLE_QUOTERS:
                return [Text([Constant('"'), Escaped(text, hazards_of('"')), Constant('"')])]
            if any(type(each) is Text for each in values) and last_name(call.callee) != "map":
                if is_trusted_to_quote(flow, node, call, value.frame):
                    return [Escaped(text, BY_QUOTING)]
        copies = copied_from(flow, value)
        return copies and [each for each in copies if not is_for_windows(flow, each, node)]

    def _read_parts(
        self, text: Text, written: Node, start: Position, following: str, hazards: Hazards, depth: int
    ) -> list[Position]:
        parts = [
            each.values[0] if type(each) is OneOf and len(each.values) == 1 else each for each in text.parts
        ]
        parts = [each for each in parts if not (type(each) is Constant and each.value == "")]
        positions, is_shell_text = [start], _is_shell_text(parts)
        for index, part in enumerate(parts):
            node = part.node if type(part) is Pending else written
            first, is_at_start = len(self.holes), any(at.starts_command for at in positions)
            after = following if index + 1 == len(parts) else HOLE
            if is_at_start and index + 1 < len(parts):
                after = sketch(self._flow.local, Text(parts[index + 1 : index + 3]), _PARTS_TO_PEEK) or HOLE
            ends = [end for at in positions for end in self._read(part, node, at, after, hazards, depth)]
            positions = list(dict.fromkeys(ends))[:_MOST_POSITIONS]
            for hole in self.holes[first:] if type(part) is Pending and is_shell_text else ():
                hole.slot = hole.slot or node
        return positions

    def _note(self, value: Value, written: Node, at: Position, role: Role, hazards: Hazards) -> None:
        hazards = frozenset(each for each in hazards if each[0] is at.quoting)
        if type(value) is Pending:
            for call in self._calls:
                if call.owner is value.node.owner and value.node.end < call.start:
                    hazards -= ruled_out(self._flow, value, call)
        self.holes.append(Hole(self._flow, value, written, at, role, hazards))


def _is_shell_text(parts: list[Value]) -> bool:
    """Whether a text spells out words of a command, unlike a path or a joined list."""
    literals = [each.node.form if type(each) is Pending else each for each in parts]
    text = "".join(str(each.value) for each in literals if isinstance(each, Constant | forms.Literal))
    return " " in text and not text.isspace()


def _role(at: Position, following: str) -> Role:
    if not at.starts_command:
        return Role.ARGUMENT
    if re.match(r"[ \t]*(?:$|[;&|\n)])", following):
        return Role.COMMAND
    return Role.ARGUMENT if following[0] == "/" else Role.PROGRAM


def _is_double_quoted(value: Value) -> bool:
    return (
        type(value) is External and value.path.removesuffix("()") in DOUBLE_QUOTERS and value.call is not None
    )
