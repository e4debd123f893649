from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import JAVASCRIPT, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", JAVASCRIPT, options=())
def uncleared_watchdog(call: SpawnCall) -> Iterator[Problem]:
    """A timer that kills a child is neither cleared nor unref'd.

    It keeps the process alive for its whole delay, even when the child has long since ended.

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
    for watchdog in call.watchdogs:
        if not watchdog.is_released:
            message = "this timer keeps the process alive after the child has ended"
            help = "call `.unref()` on it, or `clearTimeout` it when the child closes"
            yield Problem(watchdog.region, message, help, mark=watchdog.head)
