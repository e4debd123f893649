from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import BOTH, Problem, Rewrite, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", BOTH, has_fix=True, options=("env",), is_quiet_in_tests=True)
def replaced_environment(call: SpawnCall) -> Iterator[Problem]:
    """`env` has neither `PATH` nor the parent's environment.

    `env` replaces the environment; it does not add to it. The child loses `PATH`, `HOME`, the locale and
    proxy settings, and programs outside the system's folders are no longer found. To keep a child's
    environment small on purpose, give it a `PATH`, write `env={}`, or name a system program by its
    full path.

    The fix spreads the parent's environment first. It is unsafe, since the child then sees every variable.

    Wrong:

    ```python
    import subprocess

    subprocess.run(["make"], env={"CC": "clang"})
    ```

    ```js
    import { execSync } from "node:child_process";

    execSync("make", { env: { CC: "clang" } });
    ```

    Right:

    ```python
    import os
    import subprocess

    subprocess.run(["make"], env={**os.environ, "CC": "clang"})
    ```

    ```js
    import { execSync } from "node:child_process";

    execSync("make", { env: { ...process.env, CC: "clang" } });
    ```
    """
    if call.is_configured or not call.options["env"].set_at:
        return
    from spawnlint.facts.environment import bare_environments

    if records := bare_environments(call):
        parent = "**os.environ" if call.language == "python" else "...process.env"
        yield Problem(
            call.region,
            "`env` replaces the whole environment, so the child has no `PATH`",
            f"start from the parent's: `{{{parent}, …}}`",
            mark=call.head,
            note=(records[0].node.region, "the child gets only this"),
            fix=lambda: _spread_parent(call),
        )


def _spread_parent(call: SpawnCall) -> Rewrite | str:
    from spawnlint.fix.edits.environment import spread_parent

    if isinstance(changes := spread_parent(call), str):
        return changes
    risk = "the child then sees all of the parent's variables, secrets included"
    return Rewrite("unsafe", "Start from the parent's environment", *changes, risk=risk)
