from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import JAVASCRIPT, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.children.kill_guard import KillGuard


@rule("error", JAVASCRIPT, subjects="kill_guards")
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
        yield Problem(guard.region, message, help, note=(guard.earlier_kill, "this sets `killed`"))
