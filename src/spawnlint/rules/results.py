"""Rules about a child's status and output."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import Problem, Rewrite

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.facts.status import StatusExit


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
            yield Problem(exit.span, message, "exit with `status ?? 1`", rewrite=_default_to_failure(exit))
        elif not call.is_windows_only:
            message = "`os.system` gives a wait status, so a child that exits with 1 makes this exit with 0"
            help = "convert it with `os.waitstatus_to_exitcode`, or use `subprocess.call`"
            yield Problem(exit.span, message, help, rewrite=_convert_wait_status(exit))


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


def output_at_exit(call: SpawnCall) -> Iterator[Problem]:
    """Collected output is used on `exit`, before the pipes are drained.

    `exit` says that the child has ended; `close` says that its output has all arrived too. The fix is
    unsafe, since `close` waits for every descendant that holds the pipes open.

    Wrong:

    ```js
    import { execFile } from "node:child_process";

    const child = execFile("tool", ["--version"]);
    let text = "";
    child.stdout.on("data", (chunk) => (text += chunk));
    child.on("exit", () => resolve(text));
    ```

    Right:

    ```js
    import { execFile } from "node:child_process";

    const child = execFile("tool", ["--version"]);
    let text = "";
    child.stdout.on("data", (chunk) => (text += chunk));
    child.on("close", () => resolve(text));
    ```
    """
    for early in call.early_outputs:
        risk = "`close` waits for descendants that hold the pipes open"
        rewrite = early.event_name and Rewrite(
            "unsafe", "Listen for `close`", (early.event_name, "close"), risk=risk
        )
        message = "output can still be on its way at `exit`, so this may use only part of it"
        note = (early.read_at, "used here")
        yield Problem(early.span, message, "listen for `close`", mark=early.head, note=note, rewrite=rewrite)
