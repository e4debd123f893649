"""Where a run-time value comes from, and what it can still hold when it arrives."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog import origins
from spawnlint.catalog.origins import Origin
from spawnlint.dataflow import members, sequences
from spawnlint.dataflow.parameters import callers_of
from spawnlint.dataflow.quoting import ALL_HAZARDS, BY_QUOTING, SPECIAL, Escaped, Hazards, hazards_of
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import (
    NUMBER,
    QUOTED,
    Closure,
    Constant,
    Edited,
    External,
    Items,
    Many,
    OneOf,
    Pending,
    Reason,
    Record,
    Splat,
    Text,
    Unknown,
    Value,
    is_speculative,
    unedited,
)
from spawnlint.facts import guesses
from spawnlint.facts.copies import copied_from, frames_of, is_target, name_of, path_of
from spawnlint.facts.guards import match_in, ruled_out, ruled_out_by_filter
from spawnlint.facts.guesses import Content
from spawnlint.facts.platform import runs_only_on_windows
from spawnlint.facts.shell_text import sketch
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import call_of, last_name, member_of

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.dataflow.values import Frame

_MOST_STEPS = 500
_MOST_KEYS = 4
_CALLING_BACK = (Behaviour.EACH, Behaviour.MAP, Behaviour.FILTER, Behaviour.THEN)
_A_SPACE = hazards_of(" ")
_ENVIRONMENTS = ("process.env.", "os.environ.", "os.getenv().", "Bun.env.", "Deno.env.")
Keys = tuple[str | int, ...]


class Source:
    """One place that a value may come from. `content` is what the names on the way say of it."""

    __slots__ = ("content", "has_known_callers", "hazards", "is_member", "origin")

    def __init__(self, origin: Origin, hazards: Hazards, content: Content | None) -> None:
        self.origin, self.hazards, self.content = origin, hazards, content
        # For a parameter. A default counts as a caller.
        self.has_known_callers = self.is_member = False

    @property
    def is_open_parameter(self) -> bool:
        return self.origin is Origin.CALLER and not (self.has_known_callers or self.is_member)

    @property
    def is_like_known_callers(self) -> bool:
        """It stands for more callers of a function that has some in view."""
        return self.origin is Origin.CALLER and self.has_known_callers

    def __repr__(self) -> str:
        return f"Source({self.origin.name}, {self.content})"


class _Trail:
    """A value on the way back, of which the part at `keys` is wanted."""

    __slots__ = ("content", "frame", "hazards", "keys", "value")

    def __init__(
        self, value: Value, keys: Keys, hazards: Hazards, content: Content | None, frame: Frame | None
    ) -> None:
        self.value, self.keys, self.hazards, self.content = value, keys, hazards, content
        self.frame: Frame | None = value.frame if type(value) is Pending else frame

    def to(self, value: Value | Node, keys: Keys | None = None) -> _Trail:
        value = Pending(value, self.frame) if isinstance(value, Node) else value
        return _Trail(value, self.keys if keys is None else keys, self.hazards, self.content, self.frame)

    def inside(self, container: Value | Node, key: object) -> _Trail:
        """To the container of which this is a member."""
        trail = self.named(key) if isinstance(key, str) else self
        return trail.to(container, (key, *self.keys)[:_MOST_KEYS] if isinstance(key, str | int) else None)

    def without(self, hazards: Hazards) -> _Trail:
        return _Trail(self.value, self.keys, self.hazards - hazards, self.content, self.frame)

    def named(self, name: str) -> _Trail:
        """Of several names, the one nearest to the source counts."""
        content = None if any(isinstance(key, str) for key in self.keys) else guesses.content_of(name)
        if self.keys and content in (Content.WORDS, Content.SHELL_TEXT):
            content = None  # one element of them is one word
        return _Trail(self.value, self.keys, self.hazards, content or self.content, self.frame)

    def ends(self, origin: Origin) -> Source:
        if self.content is Content.FREE_TEXT and origin >= Origin.SETTING:
            origin = Origin.THIRD_PARTY
        is_made_by_tool = self.content is Content.TOKEN and origin in (
            Origin.SETTING,
            Origin.UNKNOWN,
            Origin.DATA,
        )
        if is_made_by_tool or (self.content is Content.NUMBER and origin < Origin.ARGUMENT):
            origin = Origin.PLAIN
        hazards = self.hazards & _A_SPACE if origin <= Origin.SETTING else self.hazards
        return Source(origin, hazards, self.content)


_Steps = Iterator[_Trail | Source]


def sources_of(flow: Flow, value: Value, hazards: Hazards = ALL_HAZARDS) -> list[Source]:
    """The sources through which a value, or an element of it, may hold some of `hazards`."""
    pending = [_Trail(value, (), hazards, None, None)]
    sources: list[Source] = []
    seen: set[object] = set()
    while pending:
        trail = pending.pop()
        value = trail.value
        identity = (value.node, value.frame) if type(value) is Pending else value, trail.keys, trail.hazards
        if not trail.hazards or identity in seen:
            continue
        if len(seen) > _MOST_STEPS:
            return [*sources, trail.ends(Origin.UNKNOWN)]
        seen.add(identity)
        flow.spend(1)
        for step in (
            _from_expression(flow, value, trail) if type(value) is Pending else _from_value(flow, trail)
        ):
            if isinstance(step, _Trail):
                pending.append(step)
            elif step.origin is not Origin.PLAIN and step.hazards:
                sources.append(step)
    return sources


def is_inert(value: Value) -> bool:
    return value is NUMBER or value is QUOTED or type(value) is Constant or is_speculative(value)


def is_arithmetic(text: Text) -> bool:
    literals = [part.node.form for part in text.parts if type(part) is Pending] if text.is_sum else []
    kinds = {type(form.value) if isinstance(form, forms.Literal) else type(form) for form in literals}
    return bool(kinds & {int, float}) and not kinds & {str, forms.Template}


def _from_value(flow: Flow, trail: _Trail) -> _Steps:
    value = trail.value
    names = [key for key in trail.keys if isinstance(key, str)]
    match unedited(value):
        case other if is_inert(other):
            pass
        case Unknown(reason=Reason.LIMIT):
            pass  # what was not followed is no reason for alarm
        case OneOf(values=values):
            yield from map(trail.to, values)
        case Splat(value=inner):
            yield trail.to(inner)
        case Escaped(text=text, removed=removed):
            yield trail.without(removed).to(text)
        case Text(parts=parts) as text if not (type(value) is Edited and sequences.is_list(flow, text)):
            yield from () if is_arithmetic(text) else map(trail.to, parts)
        case Items() | Many() | Text():
            yield from _from_list(flow, trail)
        case Record(fields=fields):
            yield from (
                _from_record(flow, trail, names) if names else (trail.to(f.value) for f in fields if f.value)
            )
        case External(call=Node() as call) if isinstance(call.form, forms.Call):
            yield trail.to(call)
        case External(path=path):
            yield _from_library(trail, path, Origin.PLAIN)  # another module's constant is no reason for alarm
        case Unknown(node=Node() as node) if is_target(node) and isinstance(node.parent.form, forms.Function):
            yield from _from_callers(flow, node, trail)
        case Unknown(node=Node(form=forms.Call()) as node) if Text in map(
            type, flow.values(node, trail.frame)
        ):
            yield trail.ends(Origin.UNKNOWN)  # a part of that text, as in `"{}".format(*values)`
        case Unknown(node=Node() as node) if (
            type(node.form) in (forms.Call, forms.Member) or _is_variable(flow, node) or is_target(node)
        ):
            yield trail.to(node)
        case Unknown(node=Node() as node):
            yield trail.named(last_name(node)).ends(Origin.UNKNOWN)
        case Unknown() | Closure():
            yield trail.ends(Origin.UNKNOWN)
        case other if names and (owner := getattr(other, "node", None)):  # a class or a module
            rest = trail.keys[trail.keys.index(names[0]) + 1 :]
            for held in members.member(flow, (other,), names[0], owner):
                is_unset = type(held) is Unknown and held.node is owner
                yield trail.ends(Origin.UNKNOWN) if is_unset else trail.to(held, rest)
        case _:
            yield trail.ends(Origin.UNKNOWN)


def _is_variable(flow: Flow, node: Node) -> bool:
    return isinstance(node.form, forms.Name) and bool(flow.places.variable(node).writes)


def _from_list(flow: Flow, trail: _Trail) -> _Steps:
    index = trail.keys[0] if trail.keys and isinstance(trail.keys[0], int) else None
    for items in sequences.expand(flow, [Splat(trail.value)]):
        if index is not None and not any(type(item) is Splat for item in items):
            yield trail.to(sequences.item(items, index, None), trail.keys[1:])
            continue
        for item in items:
            inner = unedited(item.value) if type(item) is Splat else item
            yield trail.to(inner.element if type(inner) is Many else inner)


def _from_record(flow: Flow, trail: _Trail, names: list[str]) -> _Steps:
    rest = trail.keys[trail.keys.index(names[0]) + 1 :]
    record = unedited(trail.value)
    assert type(record) is Record
    found = flow.lookup(trail.value, names[0])
    yield from (trail.to(each.value, rest) for each in found if each.span)
    if not any(each.span for each in found) or any(
        type(each.value) is Unknown and not each.span for each in found
    ):
        # It may be in a spread, or this record is a table whose key was only known at run time.
        nested = [each.value for each in record.fields if each.value]
        yield from (
            trail.to(each.value) for each in record.fields if each.value and not isinstance(each.key, str)
        )
        yield from (
            trail.to(v) for each in nested for v in flow.local.force(each) if type(unedited(v)) is Record
        )


def _from_library(trail: _Trail, path: str, default: Origin) -> Source:
    whole = ".".join([path, *map(str, trail.keys)])
    origin = origins.origin_of_path(whole) or default
    if whole.startswith(_ENVIRONMENTS):
        name = next((word for word in whole.split(".")[2:] if "(" not in word), "")
        if known := origins.origin_of_variable(name):
            return Source(known, trail.hazards, trail.content)
        trail = trail.to(trail.value, ()).named(name)
    return trail.ends(origin)


def _from_callers(flow: Flow, parameter: Node, trail: _Trail) -> _Steps:
    """What a parameter gets that no caller in view passes."""
    function = parameter.parent
    if receiver := _receiver_feeding(flow, parameter):
        yield trail.to(receiver)
        return
    if guesses.is_request(last_name(name_of(parameter))) and trail.keys:
        yield trail.ends(Origin.THIRD_PARTY)
        return
    source = trail.ends(Origin.CALLER)
    source.is_member = bool(trail.keys)
    has_default = getattr(parameter.form, "value", None) is not None
    has_calls = function.tree is not flow.tree or any(each.calls for each in flow.ask(callers_of, function))
    source.has_known_callers = has_default or has_calls
    if has_calls and trail.content is Content.TOKEN:
        return  # other callers pass a version or an id as those in view do
    yield source


def _receiver_feeding(flow: Flow, parameter: Node) -> Node | None:
    """`names`, for the parameter of the callback in `names.forEach(name => …)`."""
    function = parameter.parent
    match function.parent.form:
        case forms.Call(
            callee=Node(form=forms.Member(target=receiver, key=str(method))), arguments=[first, *_]
        ):
            calls_back = method == "find" or flow.language.methods.get(method) in _CALLING_BACK
            is_first = first is function and getattr(function.form, "parameters", [])[:1] == [parameter]
            return receiver if calls_back and is_first else None
    return None


def _from_expression(flow: Flow, value: Pending, trail: _Trail) -> _Steps:
    node, frame = value.node, value.frame
    form = node.form
    values = flow.values(node, frame)
    if all(map(is_inert, values)):
        return
    if isinstance(form, forms.Name | forms.Member) and not is_target(node):
        trail = trail.without(ruled_out(flow, value))
    if isinstance(form, forms.Name | forms.Member):
        trail = trail.named(last_name(node))
    is_changed = any(
        type(each) is Edited and type(unedited(each)) in (Items, Record, Many, Text) for each in values
    )
    if isinstance(form, forms.Name) and any(getattr(each, "path", "") == "Map()" for each in values):
        if stored := _stored_in(flow, node):
            yield from map(trail.to, stored)
            return
    if isinstance(form, forms.Call) and last_name(form.callee) == "toString" and form.arguments:
        if constants(flow, Pending(form.arguments[0], frame)) in (("hex",), ("base64",), ("base64url",)):
            return
    if isinstance(form, forms.Call) and is_trusted_to_quote(flow, node, form, frame):
        trail = trail.without(BY_QUOTING)
    if not is_changed and (copies := copied_from(flow, value)) is not None:
        yield from (trail.to(each) for each in copies if not is_for_windows(flow, each, node))
    elif is_target(node):
        yield from _from_pattern(flow, node, values, trail)
    elif isinstance(form, forms.Member) and not is_changed:
        keys = (form.key,) if isinstance(form.key, str) else constants(flow, Pending(form.key, frame))
        yield from (trail.inside(form.target, key) for key in keys or (None,))
    elif isinstance(form, forms.Call):
        yield from _from_call(flow, node, form, values, trail)
    elif node.type == "meta_property":
        yield _from_library(trail, node.text, Origin.PLAIN)
    else:
        yield from _onward(node, values, trail)


def _stored_in(flow: Flow, name: Node) -> list[Node]:
    """The values that are put in a `Map` by name."""
    accesses = filter(None, map(member_of, flow.places.variable(name).reads))
    calls = (call.form for access in accesses if last_name(access) == "set" and (call := call_of(access)))
    return [value for call in calls if isinstance(call, forms.Call) for value in call.arguments[1:2]]


def is_for_windows(flow: Flow, copied: Value, use: Node) -> bool:
    """Whether a value is made only on Windows, for a use that is not. Quoting differs there."""
    return (
        type(copied) is Pending
        and runs_only_on_windows(flow, copied.node)
        and not runs_only_on_windows(flow, use)
    )


def _onward(node: Node, values: tuple[Value, ...], trail: _Trail) -> _Steps:
    for value in values:
        is_stuck = (
            type(inner := unedited(value)) is Unknown and inner.node is node and not inner.is_speculative
        )
        yield trail.ends(Origin.UNKNOWN) if is_stuck else trail.to(value)


def _from_pattern(flow: Flow, target: Node, values: tuple[Value, ...], trail: _Trail) -> _Steps:
    parent = target.parent
    match parent.form:
        case forms.Loop(source=Node() as source):
            yield trail.to(source)
        case forms.Mapping(entries=entries):
            yield trail.inside(parent, next((entry.key for entry in entries if entry.value is target), None))
        case forms.Array(items=items):
            yield trail.inside(parent, None if isinstance(target.form, forms.Spread) else items.index(target))
        case forms.Spread():
            yield trail.to(parent)
        case forms.Function() if receiver := _receiver_feeding(flow, target):
            yield trail.to(receiver)
        case forms.Function():
            yield from map(trail.to, values)
        case _:
            yield from _onward(target, values, trail)


def is_trusted_to_quote(flow: Flow, node: Node, call: forms.Call, frame: Frame | None) -> bool:
    """A function named for shell quoting that is not in view, or goes through its text in a loop."""
    if last_name(call.callee) == "map" and call.arguments:
        function = call.arguments[0]
        is_seen = any(type(each) is Closure for each in flow.values(function, frame))
        return not is_seen and guesses.quotes_for_shell(last_name(function))
    if not guesses.quotes_for_shell(last_name(call.callee)):
        return False
    functions = [inner.function for inner in frames_of(flow, node, frame)]
    return all(any(isinstance(e.form, forms.Loop) for e in f.tree.nodes_of("for", f)) for f in functions)


def _from_call(flow: Flow, node: Node, call: forms.Call, values: tuple[Value, ...], trail: _Trail) -> _Steps:
    frame, arguments, name = trail.frame, call.arguments, last_name(call.callee)
    receiver = call.callee.form.target if isinstance(call.callee.form, forms.Member) else None
    path = path_of(flow, call.callee, frame)
    is_function = (
        bool(path)
        and "()" not in path
        and not (receiver and origins.origin_of_path(path_of(flow, receiver, frame)))
    )
    behaviour = flow.language.methods.get(name) if receiver and not is_function else None
    first_keys = constants(flow.local, Pending(arguments[0], frame)) if arguments else None
    if found := match_in(flow, node, frame):
        regex, text, _ = found
        yield trail.without(ALL_HAZARDS - hazards_of(regex.can_match(SPECIAL, _group(trail.keys, name)))).to(
            text, ()
        )
    elif (command := _command_of(flow, node, frame)) is not None:
        yield trail.ends(origins.origin_of_output(command, trail.keys[-1] if trail.keys else ""))
    elif receiver and behaviour is Behaviour.FILTER and arguments:
        yield trail.without(ruled_out_by_filter(flow, arguments[0], frame)).to(receiver)
    elif receiver and name in ("get", "group", "getenv") and arguments:
        yield from (
            trail.inside(External("os.environ") if name == "getenv" else receiver, key)
            for key in first_keys or (None,)
        )
        yield from (trail.to(default) for default in arguments[1:2] if name != "group")
    elif receiver and name == "groups":
        yield trail.to(receiver, tuple(key + 1 if isinstance(key, int) else key for key in trail.keys))
    elif not any(_is_made_by(node, each) for each in values):
        yield from map(trail.to, values)
    elif receiver and not is_function and (origin := origins.METHOD_ORIGINS.get(name)):
        yield trail.ends(
            Origin.PLAIN if origin is Origin.SETTING and _is_restricted(node, trail.keys) else origin
        )
    elif path == "encodeURIComponent" and arguments:
        yield trail.without(ALL_HAZARDS - hazards_of("'()")).to(arguments[0])
    elif (origin := origins.origin_of_path(path)) is Origin.DATA and is_function and arguments:
        yield trail.ends(origins.origin_of_output(sketch(flow, Pending(arguments[0], frame))))
    elif origin and not (receiver and name in origins.RESHAPING_METHODS):
        yield _from_library(trail, path + "()", origin)
    elif (is_function and path.startswith(origins.RESHAPING_PATHS)) or (
        not receiver and name in origins.RESHAPING_BUILTINS
    ):
        if path.startswith(origins.PARSERS) and first_keys:
            yield trail.ends(Origin.UNKNOWN)  # constant text that is not read here
        if name == "filter" and len(arguments) == 2:
            trail, arguments = trail.without(ruled_out_by_filter(flow, arguments[0], frame)), arguments[1:]
        keeps_keys = path.startswith(origins.PARSERS) or not path
        yield from (trail.to(each, None if keeps_keys else ()) for each in arguments)
    elif receiver and not is_function and (behaviour or name in origins.RESHAPING_METHODS):
        # The parts of a split text have nothing to do with the elements of what it came from.
        yield trail.to(receiver, () if behaviour is Behaviour.WORDS else None)
        yield from (trail.to(each, ()) for each in arguments if name.startswith(("join", "with_")))
    else:
        yield trail.ends(Origin.UNKNOWN)
        yield from (trail.to(each, ()) for each in arguments[:1] if not isinstance(each.form, forms.Function))


def _is_made_by(call: Node, value: Value) -> bool:
    """Whether the analysis of values stopped at a call."""
    value = unedited(value)
    if type(value) is Many:
        return _is_made_by(call, value.element)
    if type(value) is OneOf:
        return any(_is_made_by(call, each) for each in value.values)
    return (type(value) is Unknown and value.node is call) or (type(value) is External and value.call is call)


def _group(keys: Keys, function: str) -> int | str:
    wanted = [key for key in keys if key != "groups"]
    return wanted[0] if wanted and function != "findall" else 0


def _command_of(flow: Flow, call: Node, frame: Frame | None) -> str | None:
    """The command line of a call that spawns."""
    for each in flow.invocations(call, frame):
        if type(each.target) is External and flow.names.api(each.target.path):
            words: list[Value] = []
            for argument in each.arguments.positional[:2]:
                is_list = any(sequences.is_list(flow, value) for value in flow.force(argument))
                words += (
                    sequences.expand(flow, [Splat(argument)])[0] if is_list else [] if words else [argument]
                )
            return " ".join(sketch(flow, word) for word in words)
    return None


def _is_restricted(parse_args: Node, keys: Keys) -> bool:
    """Whether argparse takes only a number, or one of a few choices, for an option."""
    for mention in parse_args.tree.nodes_of("add_argument", parse_args.tree.root) if keys else ():
        if isinstance(call := mention.parent.parent.form, forms.Call):
            flags = [str(each.form.value) for each in call.arguments if isinstance(each.form, forms.Literal)]
            if keys[0] in [flag.lstrip("-").replace("-", "_") for flag in flags]:
                given = {entry.key: last_name(entry.value) for entry in call.keywords}
                return "choices" in given or given.get("type") in ("int", "float")
    return False
