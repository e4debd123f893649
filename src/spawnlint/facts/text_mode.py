"""Python: whether a spawn is in text mode, and whether an expression gives text or bytes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING

from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import (
    ABSENT,
    Closure,
    Constant,
    External,
    Pending,
    Record,
    Text,
    Value,
    is_falsy,
    is_speculative,
    unedited,
)
from spawnlint.facts.copies import copied_from, is_target
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.places import Place
    from spawnlint.dataflow.values import Frame
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node


class DataType(Enum):
    TEXT = "str"
    BYTES = "bytes"
    UNKNOWN = "unknown"


Types = tuple[DataType, ...]  # one for each possibility but `None`
_TEXT, _BYTES, _UNKNOWN = (DataType.TEXT,), (DataType.BYTES,), (DataType.UNKNOWN,)
_TEXT_OPTIONS = ("text", "universal_newlines", "encoding", "errors")
_FUNCTIONS = {
    **dict.fromkeys(("str", "repr", "input", "json.dumps", "textwrap.dedent", "getpass.getpass"), _TEXT),
    **dict.fromkeys(("os.getenv", "os.environ.get", "sys.stdin.read", "io.StringIO().getvalue"), _TEXT),
    **dict.fromkeys(("bytes", "bytearray", "os.fsencode", "pickle.dumps", "base64.b64encode"), _BYTES),
    **dict.fromkeys(("gzip.compress", "sys.stdin.buffer.read", "io.BytesIO().getvalue"), _BYTES),
}
_METHODS = {"read_text": _TEXT, "read_bytes": _BYTES}
_CONVERSIONS = {"decode": _TEXT, "encode": _BYTES}
_KEEP_THE_TYPE = ("format", "join", "replace", "strip", "lstrip", "rstrip", "lower", "upper")


def mode_of(call: SpawnCall) -> DataType:
    """What the pipes of a spawn carry."""
    return _mode([call.options[name].values for name in _TEXT_OPTIONS])


def type_of(flow: Flow, value: Value) -> DataType:
    """The type that a value has on every path on which it is not `None`."""
    types = set(_of_value(flow, value))
    return types.pop() if len(types) == 1 else DataType.UNKNOWN


def _mode(options: Iterable[Iterable[Value]]) -> DataType:
    states = [
        {type(value) is Constant and ("off" if is_falsy(value) else "on") for value in each}
        for each in options
    ]
    if {"on"} in states:
        return DataType.TEXT
    return DataType.BYTES if all(each == {"off"} for each in states) else DataType.UNKNOWN


def _of_value(flow: Flow, value: Value) -> Types:
    if value is ABSENT or is_speculative(value):
        return ()
    if type(value) is Text and value.is_sum:  # `text += more`
        return _of_value(flow, value.parts[-1])
    return flow.ask(_of_expression, value.node, value.frame) if type(value) is Pending else _UNKNOWN


def _of_all(flow: Flow, nodes: Iterable[Node], frame: Frame | None) -> Types:
    return tuple({each: None for node in nodes for each in flow.ask(_of_expression, node, frame)})


def _of_expression(flow: Flow, node: Node, frame: Frame | None) -> Types:
    # The evaluator lets a value pass through `encode` and `decode` unchanged, so this reads the syntax.
    match node.form:
        case forms.Literal(value=None):
            return ()
        case forms.Literal() | forms.Template() if node.type in ("string", "concatenated_string"):
            return _BYTES if re.match(r"(?i)r?b", node.text[:2]) else _TEXT
        case forms.Operation(operator="%" | "*", operands=[left, _]):
            return _of_all(flow, [left], frame)
        case forms.Operation(operator="+", operands=[left, right]):  # both sides have one type
            types = _of_all(flow, [right], frame)
            return _of_all(flow, [left], frame) if DataType.UNKNOWN in types else types
        case forms.Member(target=target, key=key):
            sources = [unedited(value) for value in flow.values(target, frame)]
            return tuple(_of_member(flow, source, key, frame) for source in sources) or _UNKNOWN
        case forms.Call() as call if types := _of_call(flow, call, node, frame):
            return types
        case forms.Name() if not is_target(node) and flow.ask(_type_tests, flow.places.variable(node)):
            return _UNKNOWN
    copies = copied_from(flow, Pending(node, frame)) or ()
    types = tuple({each: None for value in copies for each in _of_value(flow, value)}) if copies else _UNKNOWN
    return _annotated(node) if DataType.UNKNOWN in types else types


def _of_member(flow: Flow, source: Value, key: str | Node, frame: Frame | None) -> DataType:
    if type(source) is not External:
        return DataType.UNKNOWN
    if source.path == "subprocess.run()" and key in ("stdout", "stderr") and source.call:
        return _mode_of_call(flow, source.call, frame)
    is_text = source.path in ("sys.argv", "os.environ") or (source.path, key) == ("os", "linesep")
    return DataType.TEXT if is_text else DataType.UNKNOWN


def _mode_of_call(flow: Flow, call: Node, frame: Frame | None) -> DataType:
    given = [Record(call, each.arguments.keywords) for each in flow.invocations(call, frame)]
    return _mode(
        [value for each in given for found in flow.lookup(each, name) for value in flow.force(found.value)]
        for name in _TEXT_OPTIONS
    )


def _type_tests(_: Flow, variable: Place) -> tuple[Node, ...]:
    """Where the code tells the types of a variable apart itself."""
    return tuple(
        read
        for read in variable.reads
        if isinstance(form := read.parent.form, forms.Call)
        and last_name(form.callee) in ("isinstance", "type")
    )


def _annotated(name: Node) -> Types:
    """What a parameter's annotation says. The lowering drops annotations."""
    typed = name.raw.parent if name.type == "identifier" and is_target(name) else None
    annotation = typed and typed.child_by_field_name("type")
    words = set(re.findall(r"\w+", name.tree.source.text(annotation.byte_range))) if annotation else set()
    words -= {"None", "Optional", "Union", "typing"}
    return _TEXT if words == {"str"} else _BYTES if words == {"bytes"} else _UNKNOWN


def _of_file(flow: Flow, opening: forms.Call, frame: Frame | None) -> Types:
    given = [
        *opening.arguments[1:2],
        *(entry.value for entry in opening.keywords if entry.key in ("mode", None)),
    ]
    modes = constants(flow, Pending(given[0], frame)) if given else ("r",)
    return tuple(DataType.BYTES if "b" in str(mode) else DataType.TEXT for mode in modes or ()) or _UNKNOWN


def _of_call(flow: Flow, call: forms.Call, node: Node, frame: Frame | None) -> Types:
    """Empty for a call that is of no library function or method known here."""
    name, callee = last_name(call.callee), call.callee.form
    if isinstance(callee, forms.Name) and not flow.places.variable(call.callee).writes:
        return _FUNCTIONS.get(name, _UNKNOWN)
    match [unedited(value) for value in flow.values(call.callee, frame)]:
        case [External(path=path)] if path in _FUNCTIONS:
            return _FUNCTIONS[path]
        case [External(path="subprocess.check_output")]:
            return (_mode_of_call(flow, node, frame),)
        case [External(path="open().read", call=forms.Node(form=forms.Call() as opening))]:
            return _of_file(flow, opening, frame)
        case [Closure()]:
            return ()
    if not isinstance(callee, forms.Member):
        return _UNKNOWN
    if name in _KEEP_THE_TYPE:
        return _of_all(flow, [callee.target], frame)
    if name in _CONVERSIONS:  # but `encoder.encode(document)` is none
        is_conversion = all(constants(flow, Pending(each, frame)) for each in call.arguments) or (
            DataType.UNKNOWN not in _of_all(flow, [callee.target], frame)
        )
        return _CONVERSIONS[name] if is_conversion else _UNKNOWN
    return _METHODS.get(name, _UNKNOWN)
