from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import PYTHON, Problem, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", PYTHON, is_quiet_in_tests=True, options=())
def kill_without_reap(call: SpawnCall) -> Iterator[Problem]:
    """`kill()` or `terminate()` has no wait after it.

    Both return at once. The child may still hold its files and ports, and once it has ended it stays a
    zombie until something waits for it. Leaving `with Popen(…)` waits, and so does
    `spawnlint.runtime.run_bounded`. A kill that is this process's last act is left alone.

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
    if call.api.gives is not Gives.PROCESS:  # asyncio reaps by itself
        return
    from spawnlint.facts.children.child import own_child_of
    from spawnlint.facts.children.reaping import ends_child, is_last_act

    child = own_child_of(call)
    if not child or child.is_context_managed:
        return
    kills = [*child.kills, *child.kills_by_pid]
    signalled = [kill.use for kill in child.kills_by_pid]
    pids = (each for each in child.possible_kills if each.name == "pid" and each.use not in signalled)
    reapers = [*child.waits, *pids]  # as by `os.waitpid`
    full_waits = [wait for wait in child.waits if wait.name != "poll" and not wait.has_timeout]
    for kill in (each for each in kills if ends_child(call.flow, each)):
        is_last = not any(other.comes_after(kill) for other in kills)
        is_over = any(wait.always_precedes(kill) for wait in full_waits)
        is_reaped = is_over or any(reaper.can_follow(kill) for reaper in reapers)
        if is_last and not is_reaped and not is_last_act(call.flow, kill):
            message = "nothing waits after this signal, so the child lingers, at last as a zombie"
            help = "call `wait()` after it" + OR_RUN_BOUNDED
            yield Problem(kill.region, message, help, mark=kill.head, note=(call.head, "started here"))
