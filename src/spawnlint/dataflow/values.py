"""What an expression can be. An expression has a tuple of these: one for each possibility."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.dataflow.places import Place
    from spawnlint.model import Span
    from spawnlint.syntax.forms import Node


class Value:
    __slots__ = ()


Values = tuple[Value, ...]


class Frame:
    """One call of a function, so that its result depends on that call's arguments alone."""

    __slots__ = ("arguments", "function", "outer", "stack")

    def __init__(self, function: Closure, arguments: Arguments, caller: Frame | None) -> None:
        self.function, self.outer, self.arguments = function.node, function.frame, arguments
        self.stack: tuple[Node, ...] = (*(caller.stack if caller else ()), function.node)


class Pending(Value):
    """An expression that nobody has needed yet. `Flow.force` evaluates it."""

    __slots__ = ("frame", "node")

    def __init__(self, node: Node, frame: Frame | None) -> None:
        self.node, self.frame = node, frame


class OneOf(Value):
    """Several possibilities in the place of one. `Flow.force` opens it."""

    __slots__ = ("values",)

    def __init__(self, values: Values) -> None:
        self.values = values


class Unknown(Value):
    """`is_speculative`: it stands for callers in other files, and nothing suggests that there are any."""

    __slots__ = ("is_speculative", "node")

    def __init__(self, node: Node | None, is_speculative: bool = False) -> None:
        self.node, self.is_speculative = node, is_speculative


class Constant(Value):
    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value


ABSENT = Constant(...)  # a missing key or argument, and JavaScript's `undefined`
FALSE = Constant(False)
NUMBER = Value()  # a number that is only known at run time
QUOTED = Value()  # text made safe for a shell


class Text(Value):
    """Parts put end to end. With `is_sum` they were joined by `+`, so they may also be lists."""

    __slots__ = ("is_sum", "parts")

    def __init__(self, parts: Sequence[Value], is_sum: bool = False) -> None:
        self.parts, self.is_sum = parts, is_sum


class External(Value):
    """Something from another module, by dotted path. `()` in the path is the result of `call`."""

    __slots__ = ("call", "path")

    def __init__(self, path: str, call: Node | None = None) -> None:
        self.path, self.call = path, call


UNKNOWN_MODULE = "?"  # starts the path of an import whose name cannot be seen


class Field:
    """A key and its value. With no key the value is spread; with no value the key is removed."""

    __slots__ = ("key", "span", "value")

    def __init__(self, key: str | Value | None, value: Value | None, span: Span | None = None) -> None:
        self.key, self.value, self.span = key, value, span


class Record(Value):
    __slots__ = ("fields", "node")

    def __init__(self, node: Node, fields: Sequence[Field]) -> None:
        self.node, self.fields = node, fields


class Items(Value):
    __slots__ = ("items", "node")

    def __init__(self, node: Node, items: Sequence[Value]) -> None:
        self.node, self.items = node, items


class Many(Value):
    """A list of unknown length."""

    __slots__ = ("element",)

    def __init__(self, element: Value) -> None:
        self.element = element


class Splat(Value):
    """Among items or arguments: all the items of `value`."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value


class Closure(Value):
    __slots__ = ("frame", "node")

    def __init__(self, node: Node, frame: Frame | None) -> None:
        self.node, self.frame = node, frame


class Instance(Value):
    """A class of this file, or an instance of it: their members are found in the same way."""

    __slots__ = ("node",)

    def __init__(self, node: Node) -> None:
        self.node = node


class Arguments:
    __slots__ = ("keywords", "positional")

    def __init__(self, positional: Sequence[Value] = (), keywords: Sequence[Field] = ()) -> None:
        self.positional, self.keywords = positional, keywords


class Partial(Value):
    """A function with some arguments given, or passed through `wrapper`: "helper" or "promisify"."""

    __slots__ = ("arguments", "target", "wrapper")

    def __init__(self, target: Value, arguments: Arguments, wrapper: str = "") -> None:
        self.target, self.arguments, self.wrapper = target, arguments, wrapper


class Edited(Value):
    """`base`, put in a place at `since`, with the changes made to it there by the time of `use`."""

    __slots__ = ("base", "frame", "place", "since", "use")

    def __init__(self, base: Value, place: Place, since: Node | None, use: Node, frame: Frame | None) -> None:
        self.base, self.place, self.since, self.use, self.frame = base, place, since, use, frame


def unedited(value: Value) -> Value:
    while type(value) is Edited:
        value = value.base
    return value


def distinct(values: Iterable[Value]) -> Values:
    return tuple(dict.fromkeys(values))


def condensed(values: Iterable[Value]) -> Values:
    """`distinct`, with one for many that differ in nothing that matters, or they would multiply."""
    kept: dict[object, Value] = {}
    for value in values:
        key: object = value
        if type(value) is Unknown:
            key = value.node, value.is_speculative
        elif type(value) is Edited and type(value.base) is Edited and type(value.base.base) is Edited:
            key = unedited(value), value.use, value.since  # each further hand would multiply the histories
        elif type(value) is External:
            key = value.path if value.path.count("()") < 2 else value.path[:1], value.call
        kept.setdefault(key, value)
    return tuple(kept.values())


def is_nothing(value: Value) -> bool:
    return type(value) is Constant and (value.value is None or value.value is ...)


def is_falsy(value: Value) -> bool:
    return type(value) is Constant and (value.value is ... or not value.value)


def is_speculative(value: Value) -> bool:
    value = unedited(value)
    return type(value) is Unknown and value.is_speculative


def pending_items(nodes: Sequence[Node], frame: Frame | None) -> list[Value]:
    return [
        Splat(Pending(node.form.value, frame))
        if node.type in ("list_splat", "spread_element") and isinstance(node.form, forms.Spread)
        else Pending(node, frame)
        for node in nodes
    ]


def pending_key(key: str | Node, frame: Frame | None) -> str | Value:
    return key if isinstance(key, str) else Pending(key, frame)


def pending_fields(entries: Sequence[forms.Entry], frame: Frame | None) -> list[Field]:
    return [
        Field(
            None if entry.key is None else pending_key(entry.key, frame),
            Pending(entry.value, frame),
            entry.span,
        )
        for entry in entries
    ]


def pending_arguments(call: forms.Call, frame: Frame | None) -> Arguments:
    return Arguments(pending_items(call.arguments, frame), pending_fields(call.keywords, frame))
