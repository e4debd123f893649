"""Writes to a child's stdin."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import ESCAPES, Use, callee_paths
from spawnlint.dataflow.values import Constant, Text, unedited
from spawnlint.facts.children.child import child_of
from spawnlint.facts.children.event import Event
from spawnlint.facts.functions import callee_of
from spawnlint.syntax.control import conditions_of
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_COPIES_INTO = {"shutil.copyfileobj", "json.dump", "pickle.dump"}


class Feed(Event):
    """`data` is what is written, where that is one expression."""

    def __init__(self, child: Child, use: Use, data: Node | None) -> None:
        super().__init__(child.flow, use)
        self.data, self._child = data, child
        self._is_at_start = self.site.owner is child.start.owner and not self.loops
        values = child.flow.local.values(data, child.frame_at(data)) if data else ()
        self._kinds = {type(unedited(value)) for value in values}

    @property
    def is_constant_at_start(self) -> bool:
        return self._is_at_start and self._kinds == {Constant}

    @property
    def is_certain(self) -> bool:
        """It is made to this child and no other, whenever the child is started."""
        start = self._child.start
        is_alone = self._is_at_start and not (self.use.is_shared or self._child.call.callers)
        return is_alone and set(conditions_of(self.site)) <= set(conditions_of(start))

    @property
    def is_short(self) -> bool:
        """A constant or a formatted line, by the look of it, rather than a document."""
        return bool(self._kinds) and self._kinds <= {Constant, Text}


def feeds_of(child: Child) -> list[Feed]:
    """The writes that wait for the child to read in Python, and that can fail in Node."""
    feeds = []
    for use in child.uses_of("stdin"):
        if use.kind is Move.PASSED and use.member == "stdin":
            name = last_name(callee_of(use.site))
            if name in ("print", "pipe") or _COPIES_INTO & callee_paths(child.flow.local, use.site):
                feeds.append(
                    Feed(child, use, use.arguments[0] if name == "print" and use.arguments else None)
                )
        elif use.kind is Move.CALLED and child.is_asyncio:  # which buffers what is written
            writes = [each for each in child.uses if each.member == "stdin.write" and each.arguments]
            if use.member == "stdin.drain" and writes:
                feeds.append(Feed(child, use, writes[0].arguments[0]))
        elif use.kind is Move.CALLED and use.member in ("stdin.write", "stdin.writelines", "stdin.end"):
            feeds += [Feed(child, use, data) for data in use.arguments[:1]]
    return feeds


def is_stdin_handed_on(child: Child) -> bool:
    """Whether code that cannot be seen gets the stream, and may listen for its errors."""
    piped_into = [feed.use for feed in feeds_of(child)]
    uses = (use for use in child.uses_of("stdin") if use.path[0] == "stdio" or use.member == "stdin")
    return any((use.kind in ESCAPES or use.path[0] == "stdio") and use not in piped_into for use in uses)


def writes_input_itself(call: SpawnCall) -> bool:
    """A wrapper that passes its options on whole, and also writes their `input` to the child's stdin."""
    set_at = call.options["input"].set_at
    if (set_at and call.region.contains(set_at)) or not (child := child_of(call)):
        return False
    return any(
        node.type not in ("comment", "string_fragment")
        for feed in feeds_of(child)
        for node in feed.site.tree.nodes_of("input", feed.site)
    )
