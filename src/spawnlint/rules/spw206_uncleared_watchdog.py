from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import JAVASCRIPT, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", JAVASCRIPT, is_quiet_in_tests=True, options=())
def uncleared_watchdog(call: SpawnCall) -> Iterator[Problem]:
    """A timer that kills a child is neither cleared nor unref'd.

    It keeps the process alive for its whole delay, even when the child has long since ended. So does
    the timer inside a `sleep(…)` that loses a race. A timer of up to five seconds that is set only after
    another has fired, as from `SIGTERM` to `SIGKILL`, is left alone.

    Wrong:

    ```js
    import { execFile } from "node:child_process";

    const child = execFile("job", done);
    setTimeout(() => child.kill(), 60_000);
    ```

    Right:

    ```js
    import { execFile } from "node:child_process";

    const child = execFile("job", done);
    setTimeout(() => child.kill(), 60_000).unref();
    ```
    """
    if call.api.gives not in (Gives.PROCESS, Gives.BUFFERED):
        return
    from spawnlint.facts.children.child import own_child_of
    from spawnlint.facts.children.watchdog import watchdogs

    for timer in watchdogs(child) if (child := own_child_of(call)) else ():
        if not (timer.is_released or timer.is_grace_period):
            message = "this timer keeps the process alive after the child has ended"
            help = "call `.unref()` on it, or `clearTimeout` it when the child closes"
            if timer.is_sleep:
                help = "use `setTimeout(…).unref()` in place of the sleep, or clear that timer on `close`"
            yield Problem(timer.region, message, help, mark=timer.head)
