"""Whether anything empties a child's output pipe before the program blocks on the child."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.feasibility import outcome
from spawnlint.dataflow.forward_steps import Move
from spawnlint.dataflow.forward_uses import UNLISTENS, Use, callee_paths
from spawnlint.dataflow.texts import constant_strings
from spawnlint.dataflow.values import Constant, Text, Value, unedited
from spawnlint.facts.event import Event
from spawnlint.facts.feeds import Feed, feeds_of
from spawnlint.facts.functions import (
    callee_of,
    calls_leading_to,
    is_awaited,
    is_suspended,
    mentions_of,
    names_in,
)
from spawnlint.facts.guesses import is_brief_command
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of, loops_around
from spawnlint.syntax.targets import call_of, last_name

if TYPE_CHECKING:
    from spawnlint.facts.child import Child
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_READS = ("read", "read1", "readline", "readlines", "readinto", "readexactly", "readuntil")
_READ_TO_END = {"json.load", "pickle.load", "shutil.copyfileobj", "list", "iter", "enumerate", "zip"}
_CLOSE_STDIN = ("stdin.close", "stdin.write_eof", "communicate")


def has_known_program(call: SpawnCall) -> bool:
    argvs = call.command.argvs
    values = [unedited(value) for argv in argvs if argv for value in call.flow.force(argv[0])]
    return any(type(value) in (Constant, Text) for value in values) or call.command.is_never_missing


def prints_little(call: SpawnCall) -> bool:
    """Whether the program is one whose output fits in a pipe, and so arrives in one piece."""
    argvs = [[_word(call, item) for item in argv] for argv in call.command.argvs]
    return bool(argvs) and not call.uses_shell and all(map(is_brief_command, argvs))


def _word(call: SpawnCall, item: Value) -> str:
    words = constant_strings(call.flow.local, item)
    return words[0] if len(words) == 1 else ""


def readers_of(child: Child, stream: str) -> list[Event]:
    """Whatever may read or close an output stream, or hands it or the child to other code."""
    idle = [each.use for each in child.listeners if each.event in ("end", "close", "error")]
    uses = [
        use
        for use in child.uses_of(stream)
        if use.path[-1] not in ("setEncoding", *UNLISTENS) and use not in idle
    ]
    return [
        *child.events(uses),
        *(wait for wait in child.waits if wait.name == "communicate"),
        *child.escapes,
    ]


def is_unread_until_the_end(child: Child, stream: str, is_always_piped: bool) -> bool:
    """Node: the program waits for the child's end, and may not have begun to read by then."""
    readers = readers_of(child, stream)
    return any(
        not readers
        or ((awaited := listener.awaited) and all(map(awaited.always_precedes, readers)))
        or (is_always_piped and _are_optional(child, readers, listener))
        for listener in child.end_listeners
    )


def block_before_reading(child: Child, stream: str, piped: list[str], is_always_piped: bool) -> Event | None:
    """Python: where the program blocks, on the child or on another of its pipes, while this one can fill."""
    readers = readers_of(child, stream)
    if readers and not is_always_piped:
        return None  # the same condition may decide on the pipe and on the reading
    own_reads = [each.use for each in _blocking_reads(child, stream) if not _is_timed(child, each)]
    waits = [wait for wait in child.waits if wait.blocks_without_reading]
    reads = [read for other in piped if other != stream for read in _blocking_reads(child, other)]
    for block in (*waits, *reads, *_blocking_feeds(child, stream, readers)):
        earlier = [reader for reader in readers if block.can_follow(reader)]
        if isinstance(block, Feed):  # `communicate` closes stdin, so it comes after every write
            earlier = [reader for reader in earlier if reader.name != "communicate"]
        elif block in reads:  # by turns, either read can wait for ever
            loops = set(block.loops[-1:])
            by_turns = [each for each in earlier if each.trace == block.trace or loops & set(each.loops)]
            earlier = [each for each in earlier if not (each in by_turns and each.use in own_reads)]
        is_relieved = earlier and not _are_optional(child, earlier, block)
        if not is_relieved and _holds_up_caller(child, block) and not _comes_after_kill(child, block):
            return block
    return None


def _blocking_reads(child: Child, stream: str) -> list[Event]:
    """Those that go on until a stream ends."""
    return [event for event in child.events(child.uses_of(stream)) if _reads_to_end(child, event)]


def _reads_to_end(child: Child, event: Event) -> bool:
    use = event.use
    if use.kind is Move.ITERATED:
        return len(use.path) == 1
    if use.kind is Move.PASSED:  # `iter(child.stdout.readline, b"")`, `json.load(child.stdout)`
        callee = callee_of(use.site)
        paths = {callee.text} if isinstance(callee.form, forms.Name) else set()
        paths |= callee_paths(child.flow.local, use.site)
        return bool(paths & _READ_TO_END) and (len(use.path) == 1) != ("iter" in paths)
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


def _holds_up_caller(child: Child, block: Event) -> bool:
    """False inside a coroutine or generator that is started and left to run beside its caller."""
    entered = (each for each in block.use.stack if each not in child.stack)
    return not any(is_suspended(function) and not is_awaited(call) for call, function in entered)


def _comes_after_kill(child: Child, block: Event) -> bool:
    by_pid = (each for each in child.possible_kills if each.name == "pid")
    return any(map(block.comes_after, (*child.kills, *by_pid)))


def _are_optional(child: Child, readers: list[Event], block: Event) -> bool:
    """They all hang on one switch, such as `if verbose`, that neither the pipe nor the wait hangs on."""

    def conditions(*sites: Node) -> set[tuple[Node, bool]]:
        return {each for site in sites for each in conditions_of(site)}

    if child.escapes:
        return False
    common = set.intersection(*(conditions(*reader.trace) for reader in readers))
    own = common and common - conditions(*block.trace, child.start, *(call for call, _ in child.stack))
    return any(_is_switch(child, test) for test, _ in own)


def _is_switch(child: Child, test: Node) -> bool:
    """A test that has nothing to do with the child, or with how it was started."""
    if outcome(child.flow, test, child.call.frame) is not None:
        return False
    branch = next((above for above in test.ancestry() if isinstance(above.form, forms.Branch)), test)
    whole_test = getattr(branch.form, "test", None) or test
    if any(whole_test.contains(use.node) for use in child.uses):
        return False
    given = {last_name(name) for name in names_in(child.call.node)} - {"self", "process", "os", "sys"}
    is_bailing_out = any(branch.contains(kill.site) for kill in child.possible_kills)
    return not is_bailing_out and given.isdisjoint(map(last_name, names_in(test)))
