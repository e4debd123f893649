from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_uses import callee_paths
from spawnlint.facts.child import child_of
from spawnlint.facts.functions import calls_in
from spawnlint.facts.shell import scripts_of
from spawnlint.facts.watchdog import watchdogs
from spawnlint.rules.rule import BOTH, Problem, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED
from spawnlint.syntax.control import conditions_of

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_CLOCKS = {"time.time", "time.monotonic", "time.perf_counter"}


@rule("warning", BOTH, is_quiet_in_tests=True, options=())
def timeout_orphans(call: SpawnCall) -> Iterator[Problem]:
    """A timeout kills only the shell, and not the commands that it started.

    They may live on, holding ports, locks and the output pipes. This is reported for text with several
    commands, and for text that is read at run time, as in a task runner. Look-ups that end by themselves,
    such as `which a || which b`, are not. In Python, `spawnlint.runtime.run_bounded` ends the whole tree.

    Wrong:

    ```python
    import subprocess

    subprocess.run("make | tee log", shell=True, timeout=60)
    ```

    ```js
    import { execSync } from "node:child_process";

    execSync("cd web && npm test", { timeout: 60_000 });
    ```

    Right:

    ```python
    from spawnlint.runtime import run_bounded

    run_bounded(["sh", "-c", "make | tee log"], timeout=60)
    ```

    ```js
    import { execFileSync } from "node:child_process";

    execFileSync("npm", ["test"], { cwd: "web", timeout: 60_000 });
    ```
    """
    if not (scripts := scripts_of(call)) or not _times_out(call):
        return
    if any(script.may_leave_orphans for script in scripts):
        message, help = "the commands that it started", "run one program without a shell"
    elif any(script.is_from_elsewhere for script in scripts):
        message, help = "whatever this command line starts", "start it in a process group and kill that"
    else:
        return
    if call.language == "python":
        help += OR_RUN_BOUNDED
    else:
        help = "spawn it `detached`, and end its group from a timer: `process.kill(-child.pid)`"
    yield Problem(
        call.region, f"the timeout kills only the shell, and {message} may live on", help, mark=call.head
    )


def _times_out(call: SpawnCall) -> bool:
    """Whether a timeout kills the child, and nothing goes by its pid to kill the rest."""
    is_given = call.api.has_timeout and bool(call.options["timeout"].set_at or _has_timed_signal(call))
    if not (child := child_of(call)):
        return is_given
    if any(kill.name == "pid" for kill in child.possible_kills):
        return False
    if is_given or child.escapes:
        return is_given
    if call.language == "javascript":
        return bool(watchdogs(child))
    is_timed = any(_is_timed(call, kill.site) for kill in child.possible_kills)
    return is_timed or bool(child.kills and any(wait.has_timeout for wait in child.waits))


def _is_timed(call: SpawnCall, kill: Node) -> bool:
    """Python: a kill that a timer makes, that follows an alarm, or that waits for the clock."""

    def paths_in(node: Node) -> set[str]:
        return {path for each in calls_in(node) for path in callee_paths(call.flow.local, each)}

    is_after_deadline = any(paths_in(test) & _CLOCKS for test, _ in conditions_of(kill))
    is_by_timer = "threading.Timer" in callee_paths(call.flow, kill)
    return (
        is_by_timer or is_after_deadline or (kill.owner.depth > 0 and "signal.alarm" in paths_in(kill.owner))
    )


def _has_timed_signal(call: SpawnCall) -> bool:
    signals = call.options["signal"].values if call.language == "javascript" else []
    return any(getattr(each, "path", "") == "AbortSignal.timeout()" for each in signals)
