"""Rules about the timers and listeners of a Node child."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import Problem

if TYPE_CHECKING:
    from spawnlint.facts.kill_guard import KillGuard
    from spawnlint.facts.spawn import SpawnCall


def dead_kill_guard(guard: KillGuard) -> Iterator[Problem]:
    """`!child.killed` guards the forced kill after an earlier `kill`.

    `killed` means that a signal was sent, not that the child has ended. It is true from the first `kill`
    on, so the forced kill never runs, and a child that ignores `SIGTERM` lives on.

    Wrong:

    ```js
    export function stop(child) {
      child.kill();
      setTimeout(() => {
        if (!child.killed) child.kill("SIGKILL");
      }, 2000).unref();
    }
    ```

    Right:

    ```js
    export function stop(child) {
      child.kill();
      setTimeout(() => {
        if (child.exitCode === null && child.signalCode === null) child.kill("SIGKILL");
      }, 2000).unref();
    }
    ```
    """
    if guard.earlier_kill:
        message = "`killed` is true once any signal was sent, so this forced kill never runs"
        help = "test `child.exitCode === null && child.signalCode === null`"
        yield Problem(guard.span, message, help, note=(guard.earlier_kill, "this sets `killed`"))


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
            yield Problem(watchdog.span, message, help, mark=watchdog.head)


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
    child = call.own_child if call.api.name == "spawn" else None
    if child and not child.handles_error and not call.uses_shell and not call.command.is_never_missing:
        message = "`spawn` has no `error` listener, so a missing program crashes this process"
        yield Problem(
            call.span,
            message,
            'add `.on("error", …)`, or await `events.once(child, "close")`',
            mark=call.head,
        )
