"""Strings: constant ones, and those built by formatting."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import NUMBER, Constant, Text, Value, is_speculative, unedited

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow

_LONGEST_CONSTANT = 1000
_FIELDS = {
    "%": r"%(?:\((?P<name>\w+)\))?[-#0 +]*[\d.*]*(?P<kind>[a-zA-Z%])",
    "{": r"\{\{|\}\}|\{(?P<name>\w*)[^{}:]*(?::[^{}]*?(?P<kind>[a-zA-Z])?)?\}",
    "$": r"\$\$|\$\{?(?P<name>[a-zA-Z_]\w*)\}?(?P<kind>)",
}


def constants(flow: Flow, value: Value) -> tuple[object, ...] | None:
    """The constants that a value can be, or None if it can be anything else."""
    folded = [
        each
        for forced in flow.force(value)
        if not is_speculative(forced)
        for each in flow.ask(_fold, unedited(forced)) or (forced,)
    ]
    if folded and all(type(each) is Constant for each in folded):
        return tuple(dict.fromkeys(each.value for each in folded if type(each) is Constant))
    return None


def constant_strings(flow: Flow, value: Value) -> list[str]:
    return [text for text in constants(flow, value) or () if isinstance(text, str)]


def _fold(flow: Flow, value: Value) -> tuple[Value, ...]:
    if type(value) is not Text:
        return (value,)
    text = ""
    for part in value.parts:
        match constants(flow, part):
            case (str(piece),) if len(text) < _LONGEST_CONSTANT:
                text += piece
            case _:
                return (value,)
    return (Constant(text),)


def formatted(template: str, style: str, argument: Callable[[int | str], Value]) -> Text:
    """The result of `%`, `str.format` or `string.Template`. `argument` gives one by position or name."""
    parts: list[Value] = []
    end, positions = 0, count()
    for field in re.finditer(_FIELDS[style], template):
        parts.append(Constant(template[end : field.start()]))
        end, name = field.end(), field["name"]
        if field[0] in ("%%", "{{", "}}", "$$"):
            parts.append(Constant(field[0][0]))
        else:
            value = argument(next(positions) if not name else int(name) if name.isdecimal() else name)
            parts.append(NUMBER if field["kind"] and field["kind"] in "diouxXeEfFgGn" else value)
    return Text([*parts, Constant(template[end:])])
