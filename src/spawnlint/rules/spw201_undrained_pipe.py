from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.facts.child import child_of
from spawnlint.facts.pipes import (
    block_before_reading,
    has_known_program,
    is_unread_until_the_end,
    prints_little,
    readers_of,
)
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
    only under a switch, such as `if verbose`, counts as unread. Node's `spawn` pipes both streams unless
    told otherwise. In Python, `spawnlint.runtime.run_bounded` drains both, within a bound.

    Programs that print next to nothing are left alone. So is a Node child that has one of its two streams
    read, in a test or where the program is unknown, unless it is `detached` and so runs long.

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
    child = child_of(call)
    if call.api.gives is not Gives.STATUS and not (child and child.uses):
        return
    streams = {name: call.options.stream(name) for name in ("stdout", "stderr")}
    piped = [name for name, kind in streams.items() if kind in ("pipe", "sometimes")]
    block = None
    if not child:
        stuck, help = piped, "use `subprocess.run`, which reads them, or `DEVNULL`"
    elif call.language == "python":
        blocks = {name: block_before_reading(child, name, piped, streams[name] == "pipe") for name in piped}
        stuck, block = [name for name in piped if blocks[name]], next(filter(None, blocks.values()), None)
        help = "let `communicate()` write and read all the pipes at once" + OR_RUN_BOUNDED
    else:
        stuck = [name for name in piped if is_unread_until_the_end(child, name, streams[name] == "pipe")]
        is_choice = len(stuck) < len(piped) and not any(readers_of(child, name) for name in stuck)
        if is_choice and ("sometimes" in streams.values() or not _may_be_loud_on_both(call)):
            return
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


def _may_be_loud_on_both(call: SpawnCall) -> bool:
    """Whoever reads one stream has likely picked the busy one. Doubting that takes a reason."""
    return not call.flow.settings.is_test and bool(call.options["detached"].set_at or has_known_program(call))


def _resume(child: Child, streams: list[str]) -> Rewrite | str:
    from spawnlint.fix.edits import insert_statement_after

    if not (handle := child.variable):
        return "the child is not kept in a variable of the function that starts it"
    if any(reader.site.owner is not handle.owner for name in streams for reader in readers_of(child, name)):
        return "other code reads the stream later, and would miss its start"
    if any(each.awaited and readers_of(child, name) for each in child.end_listeners for name in streams):
        return "the stream is read after the wait, and would be empty by then"
    # The emitters that stand in for streams in tests have no `resume`.
    changes = (insert_statement_after(handle, f"{handle.text}.{name}?.resume?.()") for name in streams)
    return Rewrite("unsafe", "Discard the unread output", *changes, risk="the output is thrown away")
