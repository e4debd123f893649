"""What a mapping, an object or a module holds under a key."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from spawnlint.dataflow import budget, classes, exports, mutations, sequences
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import (
    ABSENT,
    NUMBER,
    UNKNOWN_MODULE,
    Constant,
    Edited,
    External,
    Field,
    Instance,
    Items,
    Layer,
    Many,
    OneOf,
    Partial,
    Pending,
    Reason,
    Record,
    Splat,
    Unknown,
    Value,
    Values,
    condensed,
    distinct,
    is_nothing,
    is_speculative,
    unedited,
    unknown_from,
)
from spawnlint.syntax.control import completes_cover

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.source.text import Region
    from spawnlint.syntax.forms import Node


class Found:
    """One possibility for a key. `region` is where the key is written, if it is visible."""

    __slots__ = ("region", "value")

    def __init__(self, value: Value, region: Region | None = None) -> None:
        self.value, self.region = value, region


MISSING = Found(ABSENT)
_UNSEEN = Found(Unknown(None))
_NUMERIC_MEMBERS = frozenset({"pid", "ppid", "port", "length", "returncode"})


def lookup(flow: Flow, container: Value, key: str) -> tuple[Found, ...]:
    """Each thing that a container may hold under a key.

    For `input` in `{ input: text, ...rest }`: `text`, and whatever `rest` holds under that key.
    """
    found: list[Found] = []
    match container:
        case Pending() | OneOf():
            for value in flow.force(container):
                found += flow.lookup(value, key)
        case Record(fields=fields):
            if not _search(flow, fields, key, found):
                found.append(MISSING)
        case Edited():
            found = _search_edited(flow, container, key)
        case Items(items=items):  # pairs, as `dict` and `Object.fromEntries` take
            if not _search(flow, list(_pairs(flow, container, items)), key, found):
                found.append(MISSING)
        case Constant():
            found = [MISSING]
        case External(path=path, call=None) if flow.names.api(f"{path}.{key}"):  # `{ ...childProcess }`
            found = [Found(External(f"{path}.{key}"), flow.tree.root.region)]
        case External(module=str()):
            whole = [
                each for each in exports.member_of_module(flow, container, "default") if _is_record(each)
            ]
            found = (
                [each for record in whole for each in flow.lookup(record, key)]
                or [
                    Found(each, flow.tree.root.region)
                    for each in exports.member_of_module(flow, container, key)
                ]
                or [_UNSEEN]
            )
        case Unknown():
            found = [Found(hidden := Unknown(None, container.reason, container.parameter))]
            hidden.is_member, hidden.is_nested = True, container.is_member
        case _:
            found = [_UNSEEN]
    return tuple({_identity(each): each for each in found}.values())


def _identity(found: Found) -> object:
    value = found.value
    return (value.reason, value.parameter) if not found.region and type(value) is Unknown else found


def _is_record(value: Value) -> bool:
    return type(unedited(value)) is Record


def _search(flow: Flow, fields: Sequence[Field], key: str, found: list[Found]) -> bool:
    """Add what the fields give for a key to `found`. True if that is sure to override what came before."""
    for field in reversed(fields):
        if field.key is None:
            inner = flow.lookup(field.value or ABSENT, key)
            found += [each for each in inner if each is not MISSING]
            if inner and all(each.region or is_speculative(each.value) for each in inner):
                return True
            continue
        if isinstance(field.key, str):
            keys: Sequence[object] | None = (field.key,)
        else:
            keys = (key,) if field.key is mutations.EVERY_KEY else constants(flow, field.key)
        if keys is None:
            found += [_UNSEEN] if field.value else []
        elif key in keys:
            found.append(Found(field.value, field.region) if field.value else MISSING)
            if len(keys) == 1:
                return True
    return False


def _search_edited(flow: Flow, value: Edited, key: str) -> list[Found]:
    """The mutations that reach a use and, unless a strong update covers every path, the first value.

    After `if quiet: options["input"] = text`, the key may be `text` or be missing.
    """

    def overrides(edit: mutations.Edit) -> bool:
        return not (edit.is_weak or edit.is_default) and _search(flow, edit.fields, key, [])

    latest, is_settled = mutations.edits_before_use(flow, value, key, overrides)
    found = [] if is_settled else list(flow.lookup(value.base, key))
    if len(latest) >= budget.MOST_MUTATIONS:
        found.append(Found(Unknown(None, Reason.LIMIT)))
    for edit in reversed(latest):
        if not edit.is_default:
            _search(flow, edit.fields, key, found)
        elif not all(each.region or is_speculative(each.value) for each in found):
            if edit.site.owner is value.use.owner and completes_cover(edit.site, value.use, set()):
                found = [each for each in found if each is not MISSING]
            _search(flow, edit.fields, key, found)
    return found[::-1]


def _pairs(flow: Flow, container: Items, items: Sequence[Value]) -> Iterator[Field]:
    for item in items:
        for pair in map(unedited, flow.force(item)):
            if type(pair) is Items and len(pair.items) == 2:
                yield Field(pair.items[0], pair.items[1], pair.node.region)
            else:
                yield Field(None, Unknown(container.node))


def member(flow: Flow, containers: Values, key: str | Value, use: Node) -> Values:
    """`container.key`. Of an object that is not in view, a name such as `spawnSync` is taken for Node's."""
    keys = (key,) if isinstance(key, str) else constants(flow, key)
    if keys is None:
        return condensed(value for container in containers for value in _any_member(flow, container, use))
    values: list[Value] = []
    for name in keys:
        could_be_node = name in flow.names.distinctive and _could_be_node(containers)
        for container in containers:
            held = _member(flow, container, name, use)
            values += held
            if name in flow.names.distinctive and type(unedited(container)) is Record:
                could_be_node = could_be_node or any(
                    is_injected(each) and not is_speculative(each) for each in held
                )
        if could_be_node:
            values.append(External(flow.names.distinctive[str(name)]))
    return condensed(values)


def is_injected(value: Value) -> bool:
    """Whether nothing shows what a value is: it is passed in, or made by the project's own code."""
    value = unedited(value)
    if type(value) is External:
        is_made_here = value.call and value.call.type != "new_expression" and value.path.startswith(".")
        return bool(is_made_here) or value.path.startswith(("globalThis.", UNKNOWN_MODULE))
    return type(value) is Unknown


def _could_be_node(containers: Values) -> bool:
    is_shown_otherwise = any(
        type(unedited(value)) in (Instance, External) and not is_injected(value) for value in containers
    )
    return any(
        is_injected(value) and not (is_speculative(value) and is_shown_otherwise) for value in containers
    )


def _member(flow: Flow, container: Value, key: object, use: Node) -> Values:
    base = unedited(container)
    if type(base) in (Items, Many) and isinstance(key, int):
        lists = sequences.expand(flow, [Splat(container)])
        return flow.force(OneOf(tuple(sequences.item(items, key, use) for items in lists)))
    if key in _NUMERIC_MEMBERS and (type(base) is not Record or key != "length"):
        return (NUMBER,)
    if type(base) is External and type(container) is External:
        return _external_member(flow, container, str(key))
    if type(base) is Instance:
        return classes.member(flow, base, str(key), use) or (Unknown(use),)
    if type(base) is Partial and base.wrapper is Layer.OPTIONS:  # execa's `$({ cwd }).sync`
        targets = member(flow, flow.force(base.target), str(key), use)
        return tuple(Partial(target, base.arguments, base.wrapper) for target in targets)
    if type(base) is Constant:
        return () if base.value is None or base is ABSENT else (Unknown(use),)
    if type(base) not in (Record, Unknown, External):
        return (Unknown(use),)
    values: list[Value] = []
    for found in flow.lookup(container, str(key)):
        if found is _UNSEEN and type(base) is External:
            values += _external_member(flow, base, str(key))
        elif not found.region and type(hidden := found.value) is Unknown:
            values.append(
                member_value := Unknown(use, hidden.reason, None if hidden.is_nested else hidden.parameter)
            )
            member_value.is_member = True
        else:
            values += classes.through_getters(flow, flow.force(found.value))
    return tuple(values)


def _external_member(flow: Flow, container: External, key: str) -> Values:
    if own := exports.member_of_module(flow, container, key):
        return own
    if key == "default" and not container.call:
        return (container,)
    if container.path == "sys.modules":
        return (External(flow.language.module_path(key)),)
    if container.path == "globalThis" and (key in flow.language.builtins or key in flow.names.globals):
        return (External(key),)
    path = flow.names.member_path(container.path, key)
    return (External(flow.language.module_path(path), container.call),)


def _any_member(flow: Flow, container: Value, use: Node) -> Values:
    """What a key that is only known at run time can pick."""
    base = unedited(container)
    if type(base) is Record:
        values: list[Value] = []
        for field in base.fields:
            held = flow.force(field.value) if field.value else ()
            values += (
                held
                if field.key is not None
                else (v for each in held for v in flow.ask(_any_member, each, use))
            )
        return distinct(values) or (Unknown(use),)
    if type(base) in (Items, Many):
        return sequences.elements(flow, container, use)
    return () if is_nothing(base) else (unknown_from(base, use),)
