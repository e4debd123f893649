from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import BOTH, Problem, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED

if TYPE_CHECKING:
    from spawnlint.facts.child import Child
    from spawnlint.facts.spawn import SpawnCall


@rule("error", BOTH, options=("stdout", "stderr"))
def undrained_pipe(call: SpawnCall) -> Iterator[Problem]:
    """The program waits for a child while nobody reads its piped output.

    A pipe holds some tens of kilobytes. Once it is full the child blocks, and a parent that is waiting
    for it, or reading its other pipe to the end, waits for ever. Node's `spawn` pipes both streams unless
    told otherwise. In Python, `spawnlint.runtime.run_bounded` drains both, within a bound.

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
    child = call.own_child
    if call.api.gives is not Gives.STATUS and not (child and child.uses):
        return
    streams = {name: call.options.stream(name) for name in ("stdout", "stderr")}
    piped = [name for name, kind in streams.items() if kind in ("pipe", "sometimes")]
    if not child:
        stuck, help = piped, "use `subprocess.run`, which reads them, or `DEVNULL`"
    elif call.language == "python":
        stuck = [name for name in piped if _can_fill(child, name, piped, streams[name] == "pipe")]
        help = "read both streams at once with `communicate()`" + OR_RUN_BOUNDED
    else:
        stuck = [name for name in piped if _is_unread_until_the_end(child, name)]
        help = 'read it, call `.resume()` on it, or set its `stdio` to `"ignore"` or `"inherit"`'
    if stuck:
        message = f"nobody reads the child's {' or '.join(stuck)} in time, so it hangs once the pipe is full"
        yield Problem(call.region, message, help, mark=call.head)


def _can_fill(child: Child, stream: str, piped: list[str], is_always_piped: bool) -> bool:
    """The program blocks, on the child or on the other pipe, before anything relieves this one."""
    blocks = [wait for wait in child.waits if wait.blocks_without_reading]
    reads = [read for other in piped if other != stream for read in child.reads_to_end(other)]
    readers = [*child.touches(stream), *(wait for wait in child.waits if wait.name == "communicate")]
    if readers and not is_always_piped:
        return False  # the same condition may decide on the pipe and on the reading
    relief = [*readers, *child.possible_kills]
    return any(not any(block.can_follow(earlier) for earlier in relief) for block in (*blocks, *reads))


def _is_unread_until_the_end(child: Child, stream: str) -> bool:
    touches = child.touches(stream)
    return any(
        not touches or ((awaited := listener.awaited) and all(map(awaited.always_precedes, touches)))
        for listener in child.end_listeners
    )
