"""What an expression can be. An expression has a tuple of these: one for each possibility."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING

from spawnlint.source.text import Region
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.dataflow.places import Place
    from spawnlint.syntax.forms import Node


class Value:
    __slots__: tuple[str, ...] = ()

    def __repr__(self) -> str:
        shown = (getattr(self, name) for name in self.__slots__ if name not in ("frame", "place", "receiver"))
        return f"{type(self).__name__}({', '.join(repr(each) for each in shown if each is not None)})"


Values = tuple[Value, ...]


class Frame:
    """One activation of a function. Values that are worked out in it depend on its arguments alone.

    A frame with no arguments stands for any call: its parameters have the values of all the file's calls.
    While it `is_probe` they are unknown instead, which shows where they go.
    """

    __slots__ = (
        *("arguments", "function", "is_call", "is_probe", "knows_arguments", "outer"),
        *("receiver", "stack"),
    )

    def __init__(self, function: Closure, arguments: Arguments | None, caller: Frame | None) -> None:
        self.function, self.outer, self.receiver = function.node, function.frame, function.receiver
        self.arguments, self.is_call = arguments or Arguments(), arguments is not None
        self.knows_arguments: bool = self.is_call or bool(self.outer and self.outer.knows_arguments)
        self.is_probe = False
        self.stack: tuple[Node, ...] = (*(caller.stack if caller else ()), function.node)


def frame_of(function: Node | None, frame: Frame | None) -> Frame | None:
    """That of a function, among `frame` and those of the functions around it."""
    while frame and frame.function is not function:
        frame = frame.outer
    return frame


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


class Reason(Enum):
    """Why a value is unknown."""

    OPAQUE = auto()  # it comes from code or data that the analysis does not model
    CALLER = auto()  # a caller that is not in view passes it
    SPECULATIVE = auto()  # likewise, but nothing suggests that there is such a caller
    LIMIT = auto()  # the budget ran out


class Unknown(Value):
    """`parameter` is the one that it is the value of, or a direct member of, where that is known."""

    __slots__ = ("is_member", "is_nested", "node", "parameter", "reason")

    def __init__(
        self, node: Node | None, reason: Reason = Reason.OPAQUE, parameter: Node | None = None
    ) -> None:
        self.node, self.reason, self.parameter, self.is_member = node, reason, parameter, False
        self.is_nested = False  # an option that is looked up in a member, as in `settings.spawnOptions`

    @property
    def is_speculative(self) -> bool:
        return self.reason is Reason.SPECULATIVE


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
    """Something from another module, by dotted path. `()` in the path is the result of `call`.

    For one of the project's own modules, as a whole, `module` is its file.
    """

    __slots__ = ("call", "module", "path")

    def __init__(self, path: str, call: Node | None = None, module: str | None = None) -> None:
        self.path, self.call, self.module = path, call, module


UNKNOWN_MODULE = "?"  # starts the path of an import whose name cannot be seen


class Field:
    """A key and its value. With no key the value is spread; with no value the key is removed."""

    __slots__ = ("key", "region", "value")

    def __init__(self, key: str | Value | None, value: Value | None, region: Region | None = None) -> None:
        self.key, self.value, self.region = key, value, region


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
    """A function, with the frame that it was made in. A method has the object that it was taken from."""

    __slots__ = ("frame", "node", "receiver")

    def __init__(self, node: Node, frame: Frame | None, receiver: Instance | None = None) -> None:
        self.node, self.frame, self.receiver = node, frame, receiver


class Instance(Value):
    """A class of the project, or an instance of it: their members are found in the same way.

    `frame` is that of the constructor, where the construction is in view.
    """

    __slots__ = ("frame", "is_class", "node")

    def __init__(self, node: Node, is_class: bool = False) -> None:
        self.node, self.is_class = node, is_class
        self.frame: Frame | None = None


class Arguments:
    __slots__ = ("keywords", "positional")

    def __init__(self, positional: Sequence[Value] = (), keywords: Sequence[Field] = ()) -> None:
        self.positional, self.keywords = positional, keywords


class Layer(StrEnum):
    """What a function has been passed through."""

    ARGUMENTS = auto()  # `partial` or `bind`
    OPTIONS = auto()  # as in `execa({ cwd })`
    HELPER = auto()  # the one that `--fix` writes
    PROMISIFY = auto()


class Partial(Value):
    """A function made from `target`, which may have some of its arguments given."""

    __slots__ = ("arguments", "target", "wrapper")

    def __init__(self, target: Value, arguments: Arguments, wrapper: Layer = Layer.ARGUMENTS) -> None:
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
    """Widening: keeps one of the values that differ only in their history, or loops would multiply them."""
    kept: dict[object, Value] = {}
    for value in values:
        key: object = value
        if type(value) is Unknown:
            key = value.node, value.reason, value.parameter
        elif type(value) is Edited and type(value.base) is Edited and type(value.base.base) is Edited:
            key = unedited(value), value.use, value.since  # only the last of three or more variables
        elif type(value) is External:
            key = value.path if value.path.count("()") < 2 else value.path[:1], value.call, value.module
        kept.setdefault(key, value)
    return tuple(kept.values())


def is_nothing(value: Value) -> bool:
    return type(value) is Constant and (value.value is None or value.value is ...)


def is_falsy(value: Value) -> bool:
    return type(value) is Constant and (value.value is ... or not value.value)


def is_speculative(value: Value) -> bool:
    value = unedited(value)
    return type(value) is Unknown and value.is_speculative


def unknown_from(value: Value, node: Node | None) -> Unknown:
    """A member or an item of a value, where that cannot be seen. The reason carries over."""
    value = unedited(value)
    if type(value) is not Unknown:
        return Unknown(node)
    member = Unknown(node, value.reason, None if value.is_member else value.parameter)
    member.is_member = True
    return member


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
            Region(entry.value.tree.source, *entry.span),
        )
        for entry in entries
    ]


def pending_arguments(call: forms.Call, frame: Frame | None) -> Arguments:
    return Arguments(pending_items(call.arguments, frame), pending_fields(call.keywords, frame))
