from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import BOTH, Problem, Rewrite, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED

if TYPE_CHECKING:
    from spawnlint.facts.child import Child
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
    streams = {name: call.options.stream(name) for name in ("stdout", "stderr")}
    piped = [name for name, kind in streams.items() if kind in ("pipe", "sometimes")]
    if not piped:
        return
    from spawnlint.facts import pipes
    from spawnlint.facts.child import child_of

    child, block = child_of(call), None
    if not child and call.api.gives is not Gives.STATUS:
        return
    if not child:
        stuck, help = piped, "use `subprocess.run`, which reads them, or `DEVNULL`"
    elif call.language == "python":
        blocks = {
            name: pipes.block_before_reading(child, name, piped, streams[name] == "pipe") for name in piped
        }
        stuck, block = [name for name in piped if blocks[name]], next(filter(None, blocks.values()), None)
        help = "let `communicate()` write and read all the pipes at once" + OR_RUN_BOUNDED
        if not stuck:
            stuck = [name for name in piped if pipes.is_unread_while_serving(child, name)]
            help = "read it in a thread or a task, or send it to a file or `DEVNULL`"
    else:
        stuck = [
            name
            for name in piped
            if pipes.is_unread_until_the_end(child, name, streams[name] == "pipe")
            or (not call.flow.settings.is_test and pipes.is_unread_while_serving(child, name))
        ]
        reads_the_other = len(stuck) < len(piped) and not any(pipes.readers_of(child, name) for name in stuck)
        if reads_the_other and ("sometimes" in streams.values() or not pipes.may_be_loud_on_both(child)):
            return
        help = 'read it, call `.resume()` on it, or set its `stdio` to `"ignore"` or `"inherit"`'
    if stuck and not pipes.prints_little(call):
        yield Problem(
            call.region,
            f"nobody reads the child's {' or '.join(stuck)} in time, so it hangs once the pipe is full",
            help,
            mark=call.head,
            note=(block.head if block else None, "this blocks first"),
            fix=lambda: _resume(child, stuck) if child and call.language == "javascript" else None,
        )


def _resume(child: Child, streams: list[str]) -> Rewrite | str:
    from spawnlint.facts.pipes import is_read_later, readers_of
    from spawnlint.fix.edits.listeners import resume

    if not (handle := child.variable):
        return "the child is not kept in a variable of the function that starts it"
    if any(reader.site.owner is not handle.owner for name in streams for reader in readers_of(child, name)):
        return "other code reads the stream later, and would miss its start"
    if any(is_read_later(child, name) for name in streams):
        return "the stream is read after the wait, and would be empty by then"
    changes = (resume(child.call, handle, name) for name in streams)
    return Rewrite("unsafe", "Discard the unread output", *changes, risk="the output is thrown away")
