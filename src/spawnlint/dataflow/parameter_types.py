"""What a parameter's type says about the values that other files pass."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import (
    NUMBER,
    QUOTED,
    External,
    Instance,
    Many,
    Reason,
    Unknown,
    Value,
    Values,
    distinct,
)
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node

_NUMBER_TYPES = frozenset({"int", "float", "bool", "number", "boolean", "bigint"})


def narrowed_by_type(flow: Flow, parameter: Node, values: Values) -> Values:
    raw = parameter.raw
    if parameter.type == "identifier" and parameter.tree.code.startswith(b":", parameter.end):
        raw = raw.parent or raw
    annotation = raw.child_by_field_name("type")
    text = annotation and parameter.tree.code[annotation.start_byte : annotation.end_byte].decode().lstrip(
        ": "
    )
    typed = text and _of_type(flow, text, parameter)
    if not typed:
        return values
    return distinct(each for value in values for each in _narrowed(value, typed))


def _narrowed(value: Value, typed: Value) -> Values:
    """The parameter that a value came from stays known, since that is what makes its function a wrapper."""
    if type(value) is not Unknown or value.is_speculative:
        return (value,)
    if type(typed) is Many and type(typed.element) is Unknown:
        return (Many(Unknown(typed.element.node, value.reason, value.parameter)),)
    is_scalar = value.parameter and typed in (NUMBER, QUOTED)
    return (typed, Unknown(value.node, Reason.SPECULATIVE, value.parameter)) if is_scalar else (typed,)


def _of_type(flow: Flow, annotation: str, parameter: Node) -> Value | None:
    words = {word.strip() for word in annotation.split("|")} - {"", "None", "undefined", "null"}
    if words and words <= _NUMBER_TYPES:
        return NUMBER
    is_python = flow.language.name == "python"
    if annotation.startswith("Literal[") if is_python else words and all(word[0] in "'\"" for word in words):
        return QUOTED  # one of a few constants
    if len(words) == 1 and re.match(r"(?:\w+\.)?(?:[lL]ist|[tT]uple)\[|.*\[\]$", next(iter(words))):
        return Many(NUMBER if re.search(r"\[int\]|number\[", annotation) else Unknown(parameter))
    word = words.pop().strip("'\"") if len(words) == 1 else ""
    if not word.isidentifier() or not word[0].isupper():
        return None
    for write in parameter.tree.bindings.writes_in(parameter.tree.root, word)[:1]:
        for value in flow.assigned(write, None):
            if type(value) is Instance:
                return Instance(value.node)
            path = value.path if type(value) is External and isinstance(write.form, forms.Imported) else "."
            if not is_python and not path.startswith((".", "@/", "~", "#", "child_process")):
                return External(path + "()", parameter)  # a package's type shows it not to be Node's module
    return None
