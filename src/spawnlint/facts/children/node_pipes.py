"""Node: whether a program waits for a child before it reads one of its output streams."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import Use, callee_paths
from spawnlint.dataflow.values import Constant, Text, unedited
from spawnlint.facts.children.event import Event
from spawnlint.facts.children.pipes import are_optional, holds_up_caller, readers_of, runs_long
from spawnlint.facts.functions import (
    is_awaited,
)
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.children.listener import Listener


def is_unread_until_the_end(child: Child, stream: str) -> bool:
    """The program waits for the child's end, and may not have begun to read by then."""
    readers = readers_of(child, stream)
    other = "stderr" if stream == "stdout" else "stdout"
    for read in child.events([use for use in child.uses if use.member == other and _awaits_end(child, use)]):
        if holds_up_caller(child, read) and all(map(read.always_precedes, readers)):
            return True
    other_ends = (each for each in child.listeners if each.name == other and each.event == "end")
    return any(
        all(_reads_only_after(listener, reader) for reader in readers)
        or (child.call.options.stream(stream) == "pipe" and are_optional(child, readers, listener))
        for listener in (*child.end_listeners, *other_ends)
    )


def is_read_later(child: Child, stream: str) -> bool:
    """An `await` stands between the start and a reader, which gets nothing that flowed before."""
    start = child.start
    awaits = [each for each in start.tree.nodes_of("await", start.owner) if each.form is not forms.OTHER]
    readers = readers_of(child, stream)
    return any(
        start.end < each.start and each.end <= reader.site.end for each in awaits for reader in readers
    )


def _awaits_end(child: Child, stream: Use) -> bool:
    """`for await (… of stream)`, `await text(stream)` or `await pipeline(stream, …)`."""
    if stream.kind is Move.PASSED and is_awaited(stream.site):
        return any(path.startswith("stream") for path in callee_paths(child.flow.local, stream.site))
    return stream.kind is Move.ITERATED


def _reads_only_after(listener: Listener, reader: Event) -> bool:
    if listener.callback and listener.callback.contains(reader.site):
        return True
    return bool(listener.awaited and listener.awaited.always_precedes(reader))


def may_be_loud_on_both(child: Child) -> bool:
    """Whoever reads one stream has likely picked the busy one. Doubting that takes a reason.

    The child runs long, or the program is one that we can see, or is whatever a caller asks for.
    """
    call = child.call
    if "sometimes" in map(call.options.stream, ("stdout", "stderr")):
        return False
    programs = [unedited(value) for argv in call.command.argvs if argv for value in call.flow.force(argv[0])]
    is_named = any(type(each) in (Constant, Text) or getattr(each, "parameter", None) for each in programs)
    return (
        is_named or call.command.is_never_missing or bool(call.options["detached"].set_at) or runs_long(child)
    )
