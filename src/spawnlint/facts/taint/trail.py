"""The state of a search for where a value comes from, and what it finds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog import origins
from spawnlint.catalog.origins import Origin
from spawnlint.dataflow.quoting import Hazards, hazards_of
from spawnlint.dataflow.values import (
    Pending,
    Value,
)
from spawnlint.facts import guesses
from spawnlint.facts.guesses import Content
from spawnlint.syntax.forms import Node

if TYPE_CHECKING:
    from spawnlint.dataflow.values import Frame

_MOST_KEYS = 4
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


class Trail:
    """A value on the way back, of which the part at `keys` is wanted."""

    __slots__ = ("content", "frame", "hazards", "keys", "value")

    def __init__(
        self, value: Value, keys: Keys, hazards: Hazards, content: Content | None, frame: Frame | None
    ) -> None:
        self.value, self.keys, self.hazards, self.content = value, keys, hazards, content
        self.frame: Frame | None = value.frame if type(value) is Pending else frame

    def to(self, value: Value | Node, keys: Keys | None = None) -> Trail:
        value = Pending(value, self.frame) if isinstance(value, Node) else value
        return Trail(value, self.keys if keys is None else keys, self.hazards, self.content, self.frame)

    def inside(self, container: Value | Node, key: object) -> Trail:
        """To the container of which this is a member."""
        trail = self.named(key) if isinstance(key, str) else self
        return trail.to(container, (key, *self.keys)[:_MOST_KEYS] if isinstance(key, str | int) else None)

    def without(self, hazards: Hazards) -> Trail:
        return Trail(self.value, self.keys, self.hazards - hazards, self.content, self.frame)

    def named(self, name: str) -> Trail:
        """Of several names, the one nearest to the source counts."""
        content = None if any(isinstance(key, str) for key in self.keys) else guesses.content_of(name)
        if self.keys and content in (Content.WORDS, Content.SHELL_TEXT):
            content = None  # one element of them is one word
        return Trail(self.value, self.keys, self.hazards, content or self.content, self.frame)

    def ends(self, origin: Origin) -> Source:
        if self.content is Content.FREE_TEXT and origin >= Origin.SETTING:
            origin = Origin.THIRD_PARTY
        # A tool prints a plain id, and the operator types one. A library's caller may pass on anything.
        is_token = self.content is Content.TOKEN and origin is not Origin.CALLER
        if (is_token or self.content is Content.NUMBER) and Origin.OWN_PATH < origin < Origin.THIRD_PARTY:
            origin = Origin.PLAIN
        hazards = self.hazards & _A_SPACE if origin <= Origin.SETTING else self.hazards
        return Source(origin, hazards, self.content)


Steps = Iterator[Trail | Source]


def from_library(trail: Trail, path: str, default: Origin) -> Source:
    whole = ".".join([path, *map(str, trail.keys)])
    origin = origins.origin_of_path(whole) or default
    if whole.startswith(_ENVIRONMENTS):
        name = next((word for word in whole.split(".")[2:] if "(" not in word), "")
        if known := origins.origin_of_variable(name):
            return Source(known, trail.hazards, trail.content)
        trail = trail.to(trail.value, ()).named(name)
    return trail.ends(origin)
