"""Where the result of a call comes from, when its function is not in view."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.catalog import origins
from spawnlint.catalog.origins import Origin
from spawnlint.dataflow import sequences
from spawnlint.dataflow.quoting import ALL_HAZARDS, SPECIAL, hazards_of
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import (
    External,
    Many,
    OneOf,
    Pending,
    Splat,
    Unknown,
    Value,
    Values,
    unedited,
)
from spawnlint.facts.copies import path_of
from spawnlint.facts.shells.sketches import sketch
from spawnlint.facts.taint.guards import ruled_out_by_filter
from spawnlint.facts.taint.matching import match_in
from spawnlint.facts.taint.plain_types import is_plain_schema
from spawnlint.facts.taint.trail import Keys, Steps, Trail, from_library
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.values import Frame


_SCHEMA_METHODS = ("parse", "parseAsync", "safeParse", "safeParseAsync")


def from_call(flow: Flow, node: Node, call: forms.Call, values: Values, trail: Trail) -> Steps:
    frame, arguments, name = trail.frame, call.arguments, last_name(call.callee)
    receiver = call.callee.form.target if isinstance(call.callee.form, forms.Member) else None
    if found := match_in(flow, node, frame):
        regex, text, _ = found
        possible = hazards_of(regex.can_match(SPECIAL, _group(trail.keys, name)))
        yield trail.without(ALL_HAZARDS - possible).to(text, ())
    elif (command := _command_of(flow, node, frame)) is not None:
        yield trail.ends(origins.origin_of_output(command, trail.keys[-1] if trail.keys else ""))
    elif name == "filter" and arguments and (listed := receiver or arguments[-1]):
        yield trail.without(ruled_out_by_filter(flow, arguments[0], frame)).to(listed)
    elif receiver and name in ("get", "group", "getenv") and arguments:
        container = External("os.environ") if name == "getenv" else receiver
        keys = constants(flow.local, Pending(arguments[0], frame)) or (None,)
        yield from (trail.inside(container, key) for key in keys)
        yield from (trail.to(default) for default in arguments[1:2] if name != "group")
    elif receiver and name in _SCHEMA_METHODS and _is_plain_by_schema(flow, receiver, name, trail.keys):
        return
    elif receiver and name == "groups":
        yield trail.to(receiver, tuple(key + 1 if isinstance(key, int) else key for key in trail.keys))
    elif not any(_is_made_by(node, each) for each in values):
        yield from map(trail.to, values)
    else:
        path = path_of(flow, call.callee, frame)
        # `path.dirname(…)` is a function of a module, and `process.argv.at(…)` a method of a value.
        is_of_value = (
            not path or "()" in path or (receiver and origins.origin_of_path(path_of(flow, receiver, frame)))
        )
        if receiver and is_of_value:
            yield from _from_method(flow, node, call, receiver, path, trail)
        else:
            yield from _from_function(flow, call, path, trail)


def _is_plain_by_schema(flow: Flow, schema: Node, method: str, keys: Keys) -> bool:
    # `safeParse` gives the value under `data`.
    return is_plain_schema(flow, schema, keys[1:] if method.startswith("safe") else keys)


def _from_method(flow: Flow, node: Node, call: forms.Call, receiver: Node, path: str, trail: Trail) -> Steps:
    name = last_name(call.callee)
    behaviour = flow.language.methods.get(name)
    if origin := origins.METHOD_ORIGINS.get(name):
        is_restricted = origin is Origin.SETTING and _is_restricted(node, trail.keys)
        yield trail.ends(Origin.PLAIN if is_restricted else origin)
    elif name not in origins.RESHAPING_METHODS and (origin := origins.origin_of_path(path)):
        yield from_library(trail, path + "()", origin)
    elif behaviour or name in origins.RESHAPING_METHODS:
        # The parts of a split text have nothing to do with the elements of what it came from.
        yield trail.to(receiver, () if behaviour is Behaviour.WORDS else None)
        yield from (trail.to(each, ()) for each in call.arguments if name.startswith(("join", "with_")))
    else:
        yield from _from_unknown(call, trail)


def _from_function(flow: Flow, call: forms.Call, path: str, trail: Trail) -> Steps:
    arguments = [Pending(each, trail.frame) for each in call.arguments]
    origin = origins.origin_of_path(path)
    if path == "encodeURIComponent":
        yield from map(trail.without(ALL_HAZARDS - hazards_of("'()")).to, arguments)
    elif origin is Origin.DATA and arguments:
        yield trail.ends(origins.origin_of_output(sketch(flow, arguments[0])))
    elif origin:
        yield from_library(trail, path + "()", origin)
    elif path.startswith(origins.PARSERS) and arguments:
        # What constant text parses to is not worked out.
        yield trail.ends(Origin.UNKNOWN) if constants(flow.local, arguments[0]) else trail.to(arguments[0])
    elif path.startswith(origins.RESHAPING_PATHS):
        yield from (trail.to(each, ()) for each in arguments)
    elif last_name(call.callee) == "enumerate" and trail.keys[:1] == (0,):
        return  # the index
    elif last_name(call.callee) in origins.RESHAPING_BUILTINS:
        yield from map(trail.to, arguments)
    else:
        yield from _from_unknown(call, trail)


def _from_unknown(call: forms.Call, trail: Trail) -> Steps:
    """It may return anything, and is at least as dangerous as what it is given."""
    yield trail.ends(Origin.UNKNOWN)
    yield from (
        trail.to(each, ()) for each in call.arguments[:1] if not isinstance(each.form, forms.Function)
    )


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
    """The command line, if the call spawns."""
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
