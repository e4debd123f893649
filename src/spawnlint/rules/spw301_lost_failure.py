from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import BOTH, Problem, Rewrite, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.facts.status import StatusExit


@rule("error", BOTH, has_fix=True)
def lost_failure(call: SpawnCall) -> Iterator[Problem]:
    """A failed child ends as exit status 0.

    In Node the status is `null` when a signal ended the child or it never started, and
    `process.exit(null)` exits with 0. Python's `os.system` gives a wait status, 256 for exit status 1, of
    which `sys.exit` keeps only the low byte.

    The fix in Node, `?? 1`, is safe. That in Python is unsafe, since on Windows `os.system` already gives
    the exit status.

    Wrong:

    ```js
    import { spawnSync } from "node:child_process";

    process.exit(spawnSync("make").status);
    ```

    ```python
    import os
    import sys

    sys.exit(os.system("make"))
    ```

    Right:

    ```js
    import { spawnSync } from "node:child_process";

    process.exit(spawnSync("make").status ?? 1);
    ```

    ```python
    import os
    import sys

    sys.exit(os.waitstatus_to_exitcode(os.system("make")))
    ```
    """
    for exit in call.status_exits:
        if call.language == "javascript":
            message = "the status is `null` when a signal ends the child, and this process then exits with 0"
            yield Problem(exit.region, message, "exit with `status ?? 1`", rewrite=_default_to_failure(exit))
        elif not call.is_windows_only:
            message = "`os.system` gives a wait status, so a child that exits with 1 makes this exit with 0"
            help = "convert it with `os.waitstatus_to_exitcode`, or use `subprocess.call`"
            yield Problem(exit.region, message, help, rewrite=_convert_wait_status(exit))


def _default_to_failure(exit: StatusExit) -> Rewrite | None:
    if not exit.value:
        return None
    end = exit.value[1]
    return Rewrite("safe", "Exit with 1 when there is no status", ((end, end), " ?? 1"))


def _convert_wait_status(exit: StatusExit) -> Rewrite | None:
    if not exit.value or not exit.os_module:
        return None
    start, end = exit.value
    edits = ((start, start), f"{exit.os_module}.waitstatus_to_exitcode("), ((end, end), ")")
    return Rewrite(
        "unsafe", "Convert the wait status", *edits, risk="on Windows the status needs no converting"
    )
