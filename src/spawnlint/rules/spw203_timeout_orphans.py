from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import BOTH, Problem, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", BOTH, is_quiet_in_tests=True, options=())
def timeout_orphans(call: SpawnCall) -> Iterator[Problem]:
    """A shell command with several parts has a timeout, which kills only the shell.

    What the shell started may live on, holding ports, locks and the output pipes. In Python,
    `spawnlint.runtime.run_bounded` ends the whole tree.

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
    if call.api.has_timeout:
        has_timeout = bool(call.options["timeout"].set_at)
    else:
        child = call.own_child
        kills_only_shell = child and child.kills and len(child.kills) == len(child.possible_kills)
        has_timeout = bool(child and kills_only_shell and any(wait.has_timeout for wait in child.waits))
    if has_timeout and call.command.has_several_parts:
        message = "the timeout kills only the shell, and the commands that it started may live on"
        help = "run one program without a shell"
        help += OR_RUN_BOUNDED if call.language == "python" else ", or spawn it `detached` and kill its group"
        yield Problem(call.region, message, help, mark=call.head)
