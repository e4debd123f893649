from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import PYTHON, Problem, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", PYTHON, options=())
def kill_without_reap(call: SpawnCall) -> Iterator[Problem]:
    """`kill()` or `terminate()` has no wait after it.

    Both return at once. The child may still hold its files and ports, and once it has ended it stays a
    zombie until something waits for it. Leaving `with Popen(…)` waits, and so does
    `spawnlint.runtime.run_bounded`.

    Wrong:

    ```python
    from subprocess import Popen

    server = Popen(["server"])
    run_tests()
    server.terminate()
    ```

    Right:

    ```python
    from subprocess import Popen

    server = Popen(["server"])
    run_tests()
    server.terminate()
    server.wait()
    ```
    """
    child = call.own_child
    if not child or child.is_asyncio or child.is_context_managed:  # asyncio reaps by itself
        return
    for kill in child.kills:
        reapers = [*child.waits, *(event for event in child.possible_kills if event.name == "pid")]
        is_last = not any(other.comes_after(kill) for other in child.kills)
        is_reaped = any(
            w.name != "poll" and not w.has_timeout and w.always_precedes(kill) for w in child.waits
        )
        if (
            kill.name != "send_signal"
            and is_last
            and not is_reaped
            and not any(event.can_follow(kill) for event in reapers)
        ):
            message = f"nothing waits after `{kill.name}()`, so the child lingers, at last as a zombie"
            yield Problem(kill.region, message, "call `wait()` after it" + OR_RUN_BOUNDED, mark=kill.head)
