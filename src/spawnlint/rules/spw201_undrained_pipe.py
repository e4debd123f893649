from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import BOTH, Problem, Rewrite, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.children.event import Event
    from spawnlint.facts.spawn import SpawnCall


@rule("error", BOTH, has_fix=True, options=("stdout", "stderr"))
def undrained_pipe(call: SpawnCall) -> Iterator[Problem]:
    """The program waits for a child while nobody reads its piped output.

    A pipe holds some tens of kilobytes. Once it is full the child blocks, and a parent that is waiting
    for it, polling it, reading its other pipe or writing to its stdin waits for ever. A pipe that is read
    only under a switch, such as `if verbose`, counts as unread. A server that is kept in a field, or across
    a `yield`, stalls in the same way with no wait. Node's `spawn` pipes both streams unless
    told otherwise. In Python, `spawnlint.runtime.run_bounded` drains both, within a bound.

    Programs that print next to nothing are left alone. So is a Node child that has one of its two streams
    read, in a test or where a setting names the program, unless it runs long.

    The fix in Node, `.resume()`, is unsafe: it throws the output away.

    Wrong:

    ```python
    from subprocess import PIPE, Popen

    child = Popen(["git", "log"], stdout=PIPE)
    child.wait()
    log = child.stdout.read()
    ```

    ```js
    import { spawn } from "node:child_process";

    spawn("make").on("error", fail).on("close", done);
    ```

    Right:

    ```python
    from subprocess import PIPE, Popen

    child = Popen(["git", "log"], stdout=PIPE)
    log, _ = child.communicate()
    ```

    ```js
    import { spawn } from "node:child_process";

    spawn("make", { stdio: "inherit" }).on("error", fail).on("close", done);
    ```
    """
    if call.api.gives not in (Gives.STATUS, Gives.PROCESS, Gives.ASYNCIO):
        return
    piped = [name for name in ("stdout", "stderr") if call.options.stream(name) in ("pipe", "sometimes")]
    if not piped:
        return
    from spawnlint.facts.children.child import child_of
    from spawnlint.facts.children.pipes import prints_little

    child, block = child_of(call), None
    if call.api.gives is Gives.STATUS:
        stuck, help = piped, "use `subprocess.run`, which reads them, or `DEVNULL`"
    elif not child:
        return
    elif call.language == "python":
        stuck, block = _stuck_in_python(child, piped)
        help = "let `communicate()` write and read all the pipes at once" + OR_RUN_BOUNDED
        if not block:
            help = "read it in a thread or a task, or send it to a file or `DEVNULL`"
    else:
        stuck = _stuck_in_node(child, piped)
        help = 'read it, call `.resume()` on it, or set its `stdio` to `"ignore"` or `"inherit"`'
    if stuck and not prints_little(call):
        yield Problem(
            call.region,
            f"nobody reads the child's {' or '.join(stuck)} in time, so it hangs once the pipe is full",
            help,
            mark=call.head,
            note=(block.head if block else None, "this blocks first"),
            fix=lambda: _resume(child, stuck) if child and call.language == "javascript" else None,
        )


def _stuck_in_python(child: Child, piped: list[str]) -> tuple[list[str], Event | None]:
    """The streams that can fill, and where the program then blocks."""
    from spawnlint.facts.children.pipes import is_unread_while_running
    from spawnlint.facts.children.python_pipes import block_before_reading

    blocks = {name: block for name in piped if (block := block_before_reading(child, name, piped))}
    stuck = list(blocks) or [name for name in piped if is_unread_while_running(child, name)]
    return stuck, next(iter(blocks.values()), None)


def _stuck_in_node(child: Child, piped: list[str]) -> list[str]:
    from spawnlint.facts.children.node_pipes import is_unread_until_the_end, may_be_loud_on_both
    from spawnlint.facts.children.pipes import is_unread_while_running, readers_of

    is_test = child.flow.settings.is_test
    stuck = [
        name
        for name in piped
        if is_unread_until_the_end(child, name) or (not is_test and is_unread_while_running(child, name))
    ]
    reads_only_the_other = 0 < len(stuck) < len(piped) and not readers_of(child, stuck[0])
    return [] if reads_only_the_other and (is_test or not may_be_loud_on_both(child)) else stuck


def _resume(child: Child, streams: list[str]) -> Rewrite | str:
    from spawnlint.facts.children.node_pipes import is_read_later
    from spawnlint.facts.children.pipes import readers_of
    from spawnlint.fix.edits.listeners import resume

    if not (handle := child.variable):
        return "the child is not kept in a variable of the function that starts it"
    if any(reader.site.owner is not handle.owner for name in streams for reader in readers_of(child, name)):
        return "other code reads the stream later, and would miss its start"
    if any(is_read_later(child, name) for name in streams):
        return "the stream is read after the wait, and would be empty by then"
    changes = (resume(child.call, handle, name) for name in streams)
    return Rewrite("unsafe", "Discard the unread output", *changes, risk="the output is thrown away")
