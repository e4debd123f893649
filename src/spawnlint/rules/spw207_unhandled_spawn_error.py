from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import JAVASCRIPT, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", JAVASCRIPT, is_quiet_in_tests=True, options=())
def unhandled_spawn_error(call: SpawnCall) -> Iterator[Problem]:
    """`spawn` has no `error` listener, so a missing program crashes the parent.

    The failure comes later, as an event, and no `try` around the call can catch it. `events.once` listens
    for it. `process.execPath` and the shell are never missing, so they are not reported.

    Wrong:

    ```js
    import { spawn } from "node:child_process";

    spawn("xdg-open", [url], { stdio: "ignore" }).unref();
    ```

    Right:

    ```js
    import { spawn } from "node:child_process";

    spawn("xdg-open", [url], { stdio: "ignore" }).on("error", report).unref();
    ```
    """
    child = call.own_child if call.api.emits_error else None
    if child and not child.handles_error and not call.uses_shell and not call.command.is_never_missing:
        message = "`spawn` has no `error` listener, so a missing program crashes this process"
        yield Problem(
            call.region,
            message,
            'add `.on("error", …)`, or await `events.once(child, "close")`',
            mark=call.head,
        )
