from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import PYTHON, Problem, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("error", PYTHON, options=())
def timeout_without_kill(call: SpawnCall) -> Iterator[Problem]:
    """`wait` or `communicate` has a timeout, and the child is left running when it expires.

    Unlike `subprocess.run`, these only raise; so does `asyncio.wait_for`. Leaving `with Popen(…)` then
    waits without any limit. `spawnlint.runtime.run_bounded` ends the child, and all that it started.

    Wrong:

    ```python
    from subprocess import Popen

    child = Popen(["ping", "host"])
    child.wait(timeout=5)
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
    """
    child = call.own_child
    if not child or child.is_stopped_elsewhere:
        return
    for wait in child.waits:
        if not wait.has_timeout or any(wait.can_follow(kill) for kill in child.possible_kills):
            continue
        later = [*child.possible_kills, *(other for other in child.waits if other.name != "poll")]
        if not wait.is_retried and not any(wait.is_followed_on_timeout_by(event) for event in later):
            message = f"when `{wait.name}` times out, the child is left running"
            help = "catch the timeout, then `kill()` the child and wait for it" + OR_RUN_BOUNDED
            yield Problem(wait.region, message, help, mark=wait.head, note=(call.head, "started here"))
