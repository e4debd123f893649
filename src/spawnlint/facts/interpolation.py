"""Finding the run-time value that is built, unquoted, into shell text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow import sequences
from spawnlint.dataflow.parameters import callers_of
from spawnlint.dataflow.values import Constant, External, Pending, Text, Unknown, Value, Values, unedited
from spawnlint.facts.shell_text import sketch
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of
from spawnlint.syntax.targets import binder_of, last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.source.text import Region
    from spawnlint.syntax.forms import Node

_OUTSIDE_INPUT = ("sys.argv", "os.environ", "process.argv", "process.env", "input()")
_HARMLESS_RESULTS = ("uuid.", "crypto.randomUUID", "secrets.token_hex")
# Names are matched by their last word.
_SHELL_TEXT_NAMES = frozenset({"cmd", "command", "commands", "script", "flag", "flags", "opts", "options"})
_NUMBER_NAMES = frozenset({"pid", "ppid", "pgid", "processid", "sig", "signal"})
_VALIDATOR = (
    r"(?i)^(?:test|match|fullmatch|includes|has|is_?(?:al|dig|dec|num|ident|valid|safe)\w*|\w*valid\w*)$"
)


class _Part:
    __slots__ = ("before", "is_joined", "value", "written")

    def __init__(self, value: Value, written: Node, is_joined: bool, before: str) -> None:
        self.value, self.is_joined = value, is_joined
        self.written = value.node if type(value) is Pending else written
        self.before = before  # the character in front of it; empty at the start of the command


def interpolation_in(flow: Flow, text: Value, call: Node) -> Region | None:
    """The first run-time value that is joined to other text, and not meant as shell text itself."""
    seen: set[tuple[Value, bool, bool]] = set()
    pending = [_Part(text, call, False, "")]
    while pending:
        part = pending.pop()
        for value in map(unedited, _possible(flow, part)):
            if (value, part.is_joined, not part.before) in seen:
                continue
            seen.add((value, part.is_joined, not part.before))
            flow.spend(1)
            if type(value) is Text and not _is_arithmetic(value):
                pending += reversed(list(_parts_of(flow, value, part)))
            elif part.is_joined and sequences.is_list(flow, value):
                elements = sequences.elements(flow, value, part.written)
                pending += [_Part(each, part.written, True, " ") for each in elements]
            elif part.is_joined and _is_from_outside(value) and not _is_excused(flow, part, value, call):
                return part.written.region
    return None


def _possible(flow: Flow, part: _Part) -> Values:
    """Callers are not searched for where other files can pass anything in any case."""
    for value in map(unedited, flow.local.force(part.value)) if part.is_joined and part.before else ():
        if (function := _function_given(value)) and flow.language.is_public(function):
            if flow.language.name != "python" or not flow.tree.has("__main__"):
                return (value,)
    return flow.force(part.value)


def _function_given(value: Value) -> Node | None:
    """The function of which a value is a parameter."""
    node = value.node if type(value) is Unknown else None
    return node.owner if node and node.parent is node.owner and node.owner.depth and binder_of(node) else None


def _parts_of(flow: Flow, text: Text, whole: _Part) -> Iterator[_Part]:
    values = [each for each in text.parts if not (type(each) is Constant and each.value == "")]
    before = whole.before
    # In `${folder}/tool` the start is no command of its own.
    if not before and len(values) > 1 and sketch(flow.local, values[1])[:1] not in " ;":
        before = "/"
    is_program = not whole.before and whole.is_joined and " " not in sketch(flow, text)
    for value in values:
        before = "" if is_program else before  # all of `program` in `${program} --help`
        yield _Part(value, whole.written, whole.is_joined or len(values) > 1, before)
        literal = value.node.form if type(value) is Pending else value
        before = (str(literal.value)[-1:] if isinstance(literal, Constant | forms.Literal) else "") or " "


def _is_arithmetic(text: Text) -> bool:
    literals = [part.node.form for part in text.parts if type(part) is Pending] if text.is_sum else []
    kinds = {type(form.value) if isinstance(form, forms.Literal) else type(form) for form in literals}
    return bool(kinds & {int, float}) and not kinds & {str, forms.Template}


def _is_from_outside(value: Value) -> bool:
    if type(value) is External:
        # Another module's constant cannot be seen, and is no reason for alarm.
        is_result = value.call is not None and not value.path.startswith(_HARMLESS_RESULTS)
        return is_result or value.path.startswith(_OUTSIDE_INPUT)
    return type(value) is Unknown and not value.is_speculative


def _is_excused(flow: Flow, part: _Part, value: Value, call: Node) -> bool:
    source = getattr(value, "node", None)
    words = {word for node in (part.written, source) if node for word in _last_words(node)}
    if words & _NUMBER_NAMES or (words & _SHELL_TEXT_NAMES and part.before not in ("'", '"', "/", "=")):
        return True
    if not part.before:
        # What a command starts with is the program's own choice, unless it comes straight from outside.
        is_outside_input = type(value) is External and value.path.startswith(_OUTSIDE_INPUT)
        has_default = source and isinstance(source.form, forms.Default) and source.form.value
        function = None if has_default else _function_given(value)
        is_only_from_outside = function is part.written.owner and not any(
            each.calls for each in flow.ask(callers_of, part.written.owner)
        )
        if not is_outside_input and not is_only_from_outside:
            return True
    return _is_validated(part.written, call)


def _last_words(node: Node) -> Iterator[str]:
    match node.form:
        case forms.Spread(value=inner) | forms.Default(target=inner) | forms.Operation(operands=[inner, *_]):
            node = inner
    name = last_name(node)
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]
    yield from (*words[-1:], "".join(words[-2:]))


def _is_validated(written: Node, call: Node) -> bool:
    """The spawn runs only if the value has passed a pattern, or is one of a set."""
    for test, holds in (
        *conditions_of(written),
        *(conditions_of(call) if call.owner is written.owner else ()),
    ):
        match test.form:
            case forms.Operation(operator="in" | "not in" as operator, operands=[left, _]):
                if left.text == written.text and holds == (operator == "in"):
                    return True
            case forms.Call(callee=callee, arguments=arguments) if holds and re.match(
                _VALIDATOR, last_name(callee)
            ):
                checked = [
                    *arguments,
                    *(
                        [callee.form.target]
                        if isinstance(callee.form, forms.Member) and not arguments
                        else []
                    ),
                ]
                if any(each.text == written.text for each in checked):
                    return True
    return False
