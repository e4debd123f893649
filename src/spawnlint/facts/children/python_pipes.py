"""Python: where a program blocks on a child while one of its output pipes can fill."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_steps import Move, steps_from
from spawnlint.dataflow.forward_uses import Use, callee_paths
from spawnlint.facts.children.event import Event
from spawnlint.facts.children.feeds import Feed, feeds_of
from spawnlint.facts.children.pipes import are_optional, holds_up_caller, readers_of
from spawnlint.facts.children.wait import loops_testing, waiters_of
from spawnlint.facts.functions import (
    callee_of,
    calls_leading_to,
    is_awaited,
    mentions_of,
)
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of, loops_around
from spawnlint.syntax.targets import call_of, last_name

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.syntax.forms import Node

_READS = ("read", "read1", "readline", "readlines", "readinto", "readexactly", "readuntil")
_READ_TO_END = {"json.load", "pickle.load", "shutil.copyfileobj", "tarfile.open", "list", "enumerate", "zip"}
_CLOSE_STDIN = ("stdin.close", "stdin.write_eof", "communicate")


def block_before_reading(child: Child, stream: str, piped: list[str]) -> Event | None:
    """Where the program blocks, on the child or on another of its pipes, while this one can fill."""
    readers = readers_of(child, stream)
    if readers and child.call.options.stream(stream) != "pipe":
        return None  # the same condition may decide on the pipe and on the reading
    own_reads = [each.use for each in _blocking_reads(child, stream) if not _is_timed(child, each)]
    waits = [*(wait for wait in child.waits if wait.blocks_without_reading), *child.waits_by_pid]
    if child.is_asyncio:  # `while child.returncode is None`
        waits += child.events(
            [use for use in child.uses if use.member == "returncode" and loops_testing(use.node)]
        )
    reads = [read for other in piped if other != stream for read in _blocking_reads(child, other)]
    for block in (*waits, *reads, *_blocking_feeds(child, stream, readers)):
        earlier = [reader for reader in readers if block.can_follow(reader) or _overlap(child, block, reader)]
        if isinstance(block, Feed):  # `communicate` closes stdin, so it comes after every write
            earlier = [reader for reader in earlier if reader.name != "communicate"]
        elif block in reads:  # by turns, either read can wait for ever
            loops = set(block.loops[-1:])
            is_in_one_thread = block.own_trace[0].owner is block.use.origin.owner
            by_turns = [
                each
                for each in earlier
                if (is_in_one_thread and each.trace == block.trace) or loops & set(each.loops)
            ]
            earlier = [each for each in earlier if not (each in by_turns and each.use in own_reads)]
        is_relieved = earlier and not are_optional(child, earlier, block)
        if not is_relieved and holds_up_caller(child, block) and not _comes_after_end(child, block):
            return block
    return None


def _overlap(child: Child, block: Event, reader: Event) -> bool:
    """They are in one `asyncio.gather`, or the reader is in the loop that polls."""
    together = [*waiters_of(child.flow, block.site), *loops_testing(block.site)]
    return any(each.contains(site) for each in together for site, _ in reader.beside(block))


def _blocking_reads(child: Child, stream: str) -> list[Event]:
    """Those that go on until a stream ends."""
    return [event for event in child.events(child.uses_of(stream)) if _reads_to_end(child, event)]


def _reads_to_end(child: Child, event: Event) -> bool:
    use = event.use
    if use.kind is Move.ITERATED:
        return len(use.path) == 1
    if use.kind is Move.PASSED:
        paths = callee_paths(child.flow.local, use.site)
        if len(use.path) > 1:  # `iter(child.stdout.readline, b"")`
            return "iter" in paths
        is_looped_over = any(move is Move.ITERATED for move, _, _ in steps_from(use.site))
        is_joined = last_name(callee_of(use.site)) == "join"
        return not use.keys and (is_looped_over or is_joined or bool(paths & _READ_TO_END))
    if use.kind is not Move.CALLED or use.path[-1] not in _READS:
        return False
    if child.is_asyncio and not (is_awaited(use.site) or _is_timed(child, event)):
        return False
    is_whole = use.path[-1] in ("read", "readlines") and not use.arguments
    return is_whole or bool(event.loops) or _is_repeated_by_iter(child, use)


def _is_timed(child: Child, read: Event) -> bool:
    waiting = read.site.parent
    return is_awaited(waiting) and "asyncio.wait_for" in callee_paths(child.flow.local, waiting)


def _is_repeated_by_iter(child: Child, use: Use) -> bool:
    """`iter(lambda: child.stdout.read(4096), b"")`."""
    return "iter" in callee_paths(child.flow.local, use.node.owner.parent)


def _blocking_feeds(child: Child, stream: str, readers: list[Event]) -> Iterator[Feed]:
    """Writes that can be more than a pipe holds. A child that answers as it reads then stops reading."""
    # A request that is answered before stdin is closed is short. A whole document is not.
    closes = child.events([use for use in child.uses if use.member in _CLOSE_STDIN])
    is_read_last = any(
        all(each.use is close.use or each.comes_after(close) for each in readers) for close in closes
    )
    for feed in feeds_of(child):
        is_document = stream == "stdout" and is_read_last and not feed.is_short
        if is_document or feed.loops or _is_called_in_loop(child, feed.trace[0].owner):
            yield feed


def _is_called_in_loop(child: Child, function: Node) -> bool:
    if function is child.start.owner or calls_leading_to(child.flow, child.start.owner, function):
        return False
    mentions = mentions_of(child.flow, function)
    return any(call_of(each) and any(loops_around(each)) for each in mentions)


def _comes_after_end(child: Child, block: Event) -> bool:
    """The child has been killed by then, or `poll()` has said that it is over."""
    polls = [wait.site for wait in child.waits if wait.name == "poll"]
    for test, holds in conditions_of(block.site) if polls else ():
        match test.form:
            case forms.Operation(
                operator=operator, operands=[left, forms.Node(form=forms.Literal(value=None))]
            ):
                if left in polls and holds == (operator in ("!=", "is not")):
                    return True
    by_pid = (each for each in child.possible_kills if each.name == "pid")
    return any(map(block.comes_after, (*child.kills, *by_pid)))
