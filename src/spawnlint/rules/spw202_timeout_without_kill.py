from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import BOTH, Problem, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.children.wait import Wait
    from spawnlint.facts.spawn import SpawnCall


@rule("error", BOTH, options=())
def timeout_without_kill(call: SpawnCall) -> Iterator[Problem]:
    """The wait for a child has a timeout, and the child is left running when it expires.

    Unlike `subprocess.run`, `wait` and `communicate` only raise; so does `asyncio.wait_for`. Leaving
    `with Popen(…)` then waits without any limit. `spawnlint.runtime.run_bounded` ends the child, and all
    that it started. In Node, a timer that rejects a promise, or wins a race, does not stop the child either.

    Wrong:

    ```python
    from subprocess import Popen

    child = Popen(["ping", "host"])
    child.wait(timeout=5)
    ```

    ```js
    import { spawn } from "node:child_process";

    await new Promise((resolve, reject) => {
      spawn("ping", ["host"], { stdio: "ignore" }).on("error", reject).on("close", resolve);
      setTimeout(reject, 5000, new Error("too slow")).unref();
    });
    ```

    Right:

    ```python
    from subprocess import Popen, TimeoutExpired

    child = Popen(["ping", "host"])
    try:
        child.wait(timeout=5)
    except TimeoutExpired:
        child.kill()
        child.wait()
    ```

    ```js
    import { spawn } from "node:child_process";

    await new Promise((resolve, reject) => {
      const options = { stdio: "ignore", signal: AbortSignal.timeout(5000) };
      spawn("ping", ["host"], options).on("error", reject).on("close", resolve);
    });
    ```
    """
    if call.api.gives not in (Gives.PROCESS, Gives.ASYNCIO, Gives.BUFFERED):
        return
    from spawnlint.facts.children.child import child_of

    child = child_of(call)
    if child and child.is_stopped_elsewhere:
        return
    note = (call.head, "started here")
    if call.language == "python":
        for wait in _abandoning_waits(child) if child else ():
            message = f"when `{wait.name}` times out, the child is left running"
            help = "catch the timeout, then `kill()` the child and wait for it" + OR_RUN_BOUNDED
            yield Problem(wait.region, message, help, mark=wait.head, note=note)
    elif not (child and child.escapes):
        from spawnlint.facts.children.giving_up import timers_racing, timers_that_give_up

        for timer in timers_that_give_up(child) if child else timers_racing(call):
            if call.options["timeout"].is_never_set and call.options["signal"].is_never_set:
                message = "this timer gives up on the child, and leaves it running"
                help = "call `kill()` on it here" if child else "give the call a `timeout` or a `signal`"
                yield Problem(timer.region, message, help, mark=timer.head, note=note)


def _abandoning_waits(child: Child) -> list[Wait]:
    return [wait for wait in child.waits if wait.has_timeout and _abandons(child, wait)]


def _abandons(child: Child, wait: Wait) -> bool:
    """Nothing has ended the child or taken it over by then, and nothing does so or waits again afterwards."""
    takeovers = [*child.possible_kills, *child.escapes]
    if wait.is_retried or wait.expects_timeout or any(map(wait.can_follow, takeovers)):
        return False
    later = [*takeovers, *(other for other in child.waits if other.name != "poll")]
    return not any(map(wait.is_followed_on_timeout_by, later))
