"""Whether anything empties a child's output pipe before the program blocks on the child."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.feasibility import outcome
from spawnlint.dataflow.forward_steps import Move, steps_from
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
from spawnlint.facts.wait import loops_testing, waiters_of
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of, loops_around
from spawnlint.syntax.targets import call_of, last_name

if TYPE_CHECKING:
    from spawnlint.facts.child import Child
    from spawnlint.facts.listener import Listener
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_READS = ("read", "read1", "readline", "readlines", "readinto", "readexactly", "readuntil")
_READ_TO_END = {"json.load", "pickle.load", "shutil.copyfileobj", "tarfile.open", "list", "enumerate", "zip"}
_CLOSE_STDIN = ("stdin.close", "stdin.write_eof", "communicate")


def may_be_loud_on_both(child: Child) -> bool:
    """Whoever reads one stream has likely picked the busy one. Doubting that takes a reason.

    The child runs long, or the program is one that we can see, or is whatever a caller asks for.
    """
    call = child.call
    if call.flow.settings.is_test:
        return False
    programs = [unedited(value) for argv in call.command.argvs if argv for value in call.flow.force(argv[0])]
    is_named = any(type(each) in (Constant, Text) or getattr(each, "parameter", None) for each in programs)
    return (
        is_named or call.command.is_never_missing or bool(call.options["detached"].set_at) or _serves(child)
    )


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
    other = "stderr" if stream == "stdout" else "stdout"
    for read in child.events([use for use in child.uses if use.member == other and _awaits_end(child, use)]):
        if _holds_up_caller(child, read) and all(map(read.always_precedes, readers)):
            return True
    other_ends = (each for each in child.listeners if each.name == other and each.event == "end")
    return any(
        all(_reads_only_after(listener, reader) for reader in readers)
        or (is_always_piped and _are_optional(child, readers, listener))
        for listener in (*child.end_listeners, *other_ends)
    )


def is_read_later(child: Child, stream: str) -> bool:
    """Node: an `await` stands between the start and a reader, which gets nothing that flowed before."""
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


def is_unread_while_serving(child: Child, stream: str) -> bool:
    """Nothing ever reads this pipe of a child that runs beside the program."""
    return child.call.options.stream(stream) == "pipe" and not readers_of(child, stream) and _serves(child)


def _serves(child: Child) -> bool:
    """It outlives its start: it is stopped or written to by another method, or after a `yield`."""
    function = child.start.owner
    pauses = [each for each in function.tree.nodes_of("yield", function) if each.type == "yield"]
    for event in (*child.kills, *child.kills_by_pid, *child.events(child.uses_of("stdin"))):
        site = (event.own_trace or [event.site])[0]
        is_after_pause = any(child.start.end < each.start < site.start < function.end for each in pauses)
        if is_after_pause or (child.is_put_in_field and not function.contains(site)):
            return True
    return False


def block_before_reading(child: Child, stream: str, piped: list[str], is_always_piped: bool) -> Event | None:
    """Python: where the program blocks, on the child or on another of its pipes, while this one can fill."""
    readers = readers_of(child, stream)
    if readers and not is_always_piped:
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
        is_relieved = earlier and not _are_optional(child, earlier, block)
        if not is_relieved and _holds_up_caller(child, block) and not _comes_after_end(child, block):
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


def _holds_up_caller(child: Child, block: Event) -> bool:
    """False inside a coroutine or generator that is started and left to run beside its caller."""
    entered = (each for each in block.use.stack if each not in child.stack and each[0].type != "yield")
    return not any(is_suspended(function) and not is_awaited(call) for call, function in entered)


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
    if outcome(child.flow, test, child.frame_at(test)) is not None:
        return False
    branch = next((above for above in test.ancestry() if isinstance(above.form, forms.Branch)), test)
    whole_test = getattr(branch.form, "test", None) or test
    if any(whole_test.contains(use.node) for use in child.uses):
        return False
    given = {last_name(name) for name in names_in(child.call.node)} - {"self", "process", "os", "sys"}
    is_bailing_out = any(branch.contains(kill.site) for kill in child.possible_kills)
    return not is_bailing_out and given.isdisjoint(map(last_name, names_in(test)))
