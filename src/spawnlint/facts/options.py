"""The options of a spawn call: present, absent or unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from spawnlint.dataflow import sequences
from spawnlint.dataflow.members import MISSING
from spawnlint.dataflow.values import (
    ABSENT,
    NUMBER,
    Constant,
    External,
    OneOf,
    Splat,
    Unknown,
    Value,
    is_falsy,
    is_nothing,
    is_speculative,
    unedited,
)

if TYPE_CHECKING:
    from spawnlint.catalog.records import Api
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.members import Found
    from spawnlint.source.text import Region
    from spawnlint.syntax.forms import Node

# "sometimes": a pipe on some paths, and visibly not on others.
Stream = Literal["pipe", "other", "sometimes", "unknown"]
_STREAM_NUMBERS = {"stdin": 0, "stdout": 1, "stderr": 2}
_NOT_PIPES = (
    *("subprocess.", "asyncio.subprocess.", "sys.std", "open()", "os.open()", "tempfile."),
    *("process.std", "fs.openSync()", "fs.createReadStream()", "fs.createWriteStream()"),
)


class Option:
    def __init__(self, flow: Flow, found: tuple[Found, ...]) -> None:
        self._flow, self.found = flow, found
        self._is_unset = is_falsy if flow.language.name == "javascript" else is_nothing

    @cached_property
    def values(self) -> list[Value]:
        forced = (value for found in self.found for value in self._flow.force(found.value))
        return [value for value in forced if not is_speculative(value)] or [Unknown(None)]

    @cached_property
    def set_at(self) -> Region | None:
        """Where a visible key gives it a value that may count: not `None`, nor falsy in JavaScript."""
        for found in self.found:
            if found.region and not _is_all_unset(self._flow.local.force(found.value), self._is_unset):
                return found.region
        return None

    @property
    def is_hidden(self) -> bool:
        """Whether it may come from options that cannot be seen."""
        return any(
            not found.region and found.value is not ABSENT and not is_speculative(found.value)
            for found in self.found
        )

    @property
    def is_never_set(self) -> bool:
        return all(map(self._is_unset, self.values))

    @property
    def is_always_on(self) -> bool:
        return all(type(value) is Constant and not is_falsy(value) for value in self.values)


def _is_all_unset(values: tuple[Value, ...], is_unset: Callable[[Value], bool]) -> bool:
    return bool(values) and all(map(is_unset, values))


def look_up_role(flow: Flow, api: Api, options: Value, role: str) -> tuple[Found, ...]:
    if api.options is None:
        return flow.lookup(options, role)
    found: list[Found] = []
    for key in api.options.get(role, ()):
        *outer, last = key.split(".")
        container = options
        for step in outer:
            container = OneOf(tuple(each.value for each in flow.lookup(container, step)))
        if (given := flow.lookup(container, last)) != (MISSING,):
            found += given
    return tuple(found) or (MISSING,)


class Options:
    def __init__(self, flow: Flow, api: Api, candidates: list[Value], call: Node) -> None:
        self._flow, self._api, self._call = flow, api, call
        self._value = candidates[0] if len(candidates) == 1 else OneOf(tuple(candidates))
        self._options: dict[str, Option] = {}

    def __getitem__(self, key: str) -> Option:
        if key not in self._options:
            self._options[key] = Option(self._flow, look_up_role(self._flow, self._api, self._value, key))
        return self._options[key]

    def stream(self, name: str) -> Stream:
        """What `stdin`, `stdout` or `stderr` is connected to."""
        if self._api.options is not None:
            return "unknown"  # the library sees to its streams
        kinds = set(
            self._node_streams(name)
            if self._flow.language.name == "javascript"
            else map(_kind, self[name].values)
        )
        return kinds.pop() if len(kinds) == 1 else "sometimes" if kinds == {"pipe", "other"} else "unknown"

    def _node_streams(self, name: str) -> Iterator[Stream]:
        for value in self["stdio"].values:
            if is_nothing(value) and self._api.name == "fork":
                yield "pipe" if self["silent"].is_always_on else "other"
            elif sequences.is_list(self._flow, value):
                for items in sequences.expand(self._flow, [Splat(value)]):
                    entries = self._flow.force(sequences.item(items, _STREAM_NUMBERS[name], self._call))
                    yield from (
                        "pipe" if is_nothing(entry) else _kind(entry)
                        for entry in entries
                        if not is_speculative(entry)
                    )
            else:
                yield "pipe" if is_nothing(value) or getattr(value, "value", None) == "" else _kind(value)


def _kind(value: Value) -> Stream:
    value = unedited(value)
    if type(value) is Constant:
        return "pipe" if value.value in ("pipe", "overlapped", -1) else "other"
    if type(value) is External and value.path.startswith(_NOT_PIPES):
        return "pipe" if value.path.endswith("subprocess.PIPE") else "other"
    return "other" if value is NUMBER else "unknown"
