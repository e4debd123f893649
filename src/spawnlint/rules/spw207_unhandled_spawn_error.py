from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import JAVASCRIPT, Problem, Rewrite, rule

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", JAVASCRIPT, has_fix=True, is_quiet_in_tests=True, options=())
def unhandled_spawn_error(call: SpawnCall) -> Iterator[Problem]:
    """`spawn` has no `error` listener, so a missing program crashes the parent.

    The failure comes later, as an event, and no `try` around the call can catch it. `events.once` listens
    for it. A listener that is added after an `await` is too late.
    A `cwd` that is missing and a `signal` that is aborted crash the parent in the same way.

    A program is taken to be there if it is `process.execPath` or the shell, if it was looked for or run just
    before, or if it is `node` or `bash` and no `catch` shows doubt of that.

    Inside a promise that waits for the child, the fix rejects that promise. It is unsafe, since a caller
    may swallow the rejection.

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
    if not (call.api.emits_error or call.api.path == "child_process.fork"):
        return
    from spawnlint.facts.children.child import own_child_of
    from spawnlint.facts.children.start_failure import cause_of_error, is_in_try, listens_too_late

    if not (child := own_child_of(call)):
        return
    is_late = listens_too_late(child)
    if (is_late or not child.handles_errors_of()) and (cause := cause_of_error(call)):
        fault = "gets its `error` listener too late" if is_late else "has no `error` listener"
        message = f"`{call.name}` {fault}, so {cause.value} crashes this process"
        if is_in_try(call):
            message += "; the `try` around it will not catch that"
        help = 'add `.on("error", …)`, or await `events.once(child, "close")`'
        if is_late:
            help = "listen straight after the call, before any `await` or test of `pid`"
        yield Problem(
            call.region, message, help, mark=call.head, fix=lambda: None if is_late else _reject(child)
        )


def _reject(child: Child) -> Rewrite | str | None:
    from spawnlint.fix.edits.listeners import reject_on_error

    if not isinstance(changes := reject_on_error(child), list):
        return changes
    risk = "a crash becomes a rejection, which a caller may swallow"
    return Rewrite("unsafe", "Reject the promise on `error`", *changes, risk=risk)
