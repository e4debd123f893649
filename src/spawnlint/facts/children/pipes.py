"""What reads a child's output pipes. `python_pipes` and `node_pipes` say whether that comes in time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.feasibility import outcome
from spawnlint.dataflow.forward_uses import UNLISTENS
from spawnlint.dataflow.texts import constant_strings
from spawnlint.dataflow.values import Value
from spawnlint.facts.children.event import Event
from spawnlint.facts.functions import (
    is_awaited,
    is_suspended,
    names_in,
)
from spawnlint.facts.guesses import is_brief_command
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node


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


def is_unread_while_running(child: Child, stream: str) -> bool:
    """Nothing ever reads this pipe of a child that runs beside the program."""
    return child.call.options.stream(stream) == "pipe" and not readers_of(child, stream) and runs_long(child)


def runs_long(child: Child) -> bool:
    """It outlives its start: it is stopped or written to by another method, or after a `yield`."""
    function = child.start.owner
    pauses = [each for each in function.tree.nodes_of("yield", function) if each.type == "yield"]
    for event in (*child.kills, *child.kills_by_pid, *child.events(child.uses_of("stdin"))):
        site = (event.own_trace or [event.site])[0]
        is_after_pause = any(child.start.end < each.start < site.start < function.end for each in pauses)
        if is_after_pause or (child.is_put_in_field and not function.contains(site)):
            return True
    return False


def holds_up_caller(child: Child, block: Event) -> bool:
    """False inside a coroutine or generator that is started and left to run beside its caller."""
    entered = (each for each in block.use.stack if each not in child.stack and each[0].type != "yield")
    return not any(is_suspended(function) and not is_awaited(call) for call, function in entered)


def are_optional(child: Child, readers: list[Event], block: Event) -> bool:
    """The readers all depend on a switch, such as `if verbose`, and the pipe and the wait do not."""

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
