from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import BOTH, Problem, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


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
    if call.api.blocking and (not call.api.has_timeout or call.options["timeout"].is_never_set):
        return
    from spawnlint.facts.shells.scripts import scripts_of

    if not (scripts := scripts_of(call)):
        return
    from spawnlint.facts.shells.orphans import is_from_elsewhere, may_leave_orphans, times_out

    if not times_out(call):
        return
    if any(may_leave_orphans(call, script) for script in scripts):
        message, help = "the commands that it started", "run one program without a shell"
    elif any(is_from_elsewhere(call, script) for script in scripts):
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
