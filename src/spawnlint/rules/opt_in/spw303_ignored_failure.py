from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import BOTH, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", BOTH, is_quiet_in_tests=True)
def ignored_failure(call: SpawnCall) -> Iterator[Problem]:
    """A child's status is thrown away, or its failure is reported without `error`.

    `subprocess.run`, `call`, `os.system` and `spawnSync` do not raise when the child fails, so the program
    goes on as if it had worked. When `spawnSync` cannot start a program, `status` and `stderr` are null and
    only `error` says why.

    Wrong:

    ```python
    import subprocess

    subprocess.run(["make"])
    ```

    ```js
    import { spawnSync } from "node:child_process";

    const { status, stderr } = spawnSync("make");
    if (status !== 0) throw new Error(`make failed: ${stderr}`);
    ```

    Right:

    ```python
    import subprocess

    subprocess.run(["make"], check=True)
    ```

    ```js
    import { spawnSync } from "node:child_process";

    const { error, status, stderr } = spawnSync("make");
    if (status !== 0) throw error ?? new Error(`make failed: ${stderr}`);
    ```
    """
    from spawnlint.facts.exits.ignored_status import is_status_ignored, report_without_error

    if is_status_ignored(call):
        help = "check the status" + (", or pass `check=True`" if call.name == "subprocess.run" else "")
        yield Problem(
            call.region,
            f"nothing reads the status of `{call.name}`, so a failure goes unnoticed",
            help,
            mark=call.head,
        )
    elif region := report_without_error(call):
        message = "a failure is reported without `error`, which alone says why a program did not start"
        yield Problem(region, message, "report the result's `error` first", note=(call.head, "spawned here"))
