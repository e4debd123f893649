from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from spawnlint.rules.rule import BOTH, Problem, Rewrite, rule

if TYPE_CHECKING:
    from spawnlint.facts.exits.status_exits import StatusExit
    from spawnlint.facts.spawn import SpawnCall

_HAS_OTHER_SOURCE = "other values can reach this exit too: mend the status where it is read"


@rule("error", BOTH, has_fix=True, options=())
def lost_failure(call: SpawnCall) -> Iterator[Problem]:
    """A failed child ends as exit status 0.

    In Node the status is `null` when a signal ended the child or it never started, and
    `process.exit(null)` exits with 0. Python's `os.system` gives a wait status, 256 for exit status 1, of
    which `sys.exit` keeps only the low byte.

    The fix is offered only where no other value but a number can reach the exit. It is safe unless the
    program stops the child itself. In Node it is `?? 1`.
    In Python it is `status >> 8 or status`, which unlike `os.waitstatus_to_exitcode` is also
    right on Windows, where `os.system` gives the exit status itself.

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
    from spawnlint.facts.exits.status import may_become_exit_status

    if not may_become_exit_status(call):
        return
    from spawnlint.facts.exits.status_exits import status_exits
    from spawnlint.facts.shells.scripts import is_windows_only

    for exit in status_exits(call):
        if exit.is_made_zero and call.language == "javascript":
            message = "a child that a signal ends has no status, which becomes 0 and so passes for success"
            yield Problem(exit.region, message, "put 1 in the place of `null`, not 0")
        elif call.language == "javascript":
            message = "the status is `null` when a signal ends the child, and this process then exits with 0"
            yield Problem(
                exit.region, message, "exit with `status ?? 1`", fix=partial(_default_to_failure, call, exit)
            )
        elif not is_windows_only(call):
            message = (
                f"`{call.name}` gives a wait status, so a child that exits with 1 makes this exit with 0"
            )
            help = "convert it with `os.waitstatus_to_exitcode`, or use `subprocess.call`"
            is_number = call.api.path == "os.system"  # closing a pipe gives None for success
            yield Problem(
                exit.region, message, help, fix=partial(_take_high_byte, exit) if is_number else None
            )


def _default_to_failure(call: SpawnCall, exit: StatusExit) -> Rewrite | str:
    from spawnlint.facts.children.child import child_of
    from spawnlint.fix.edits import insert

    if not exit.value:
        return _HAS_OTHER_SOURCE
    title, change = "Exit with 1 when there is no status", insert(exit.value.tree, exit.value.end, " ?? 1")
    if (child := child_of(call)) and child.possible_kills:
        return Rewrite(
            "unsafe", title, change, risk="this program stops the child itself, which will count as a failure"
        )
    return Rewrite("safe", title, change)


def _take_high_byte(exit: StatusExit) -> Rewrite | str:
    """The low byte is 0 unless a signal ended the child, and then it is a failure as it stands."""
    from spawnlint.fix.edits import insert, surround

    if not (value := exit.value):
        return _HAS_OTHER_SOURCE
    title = "Exit with the child's exit status"
    if exit.is_variable:
        return Rewrite("safe", title, insert(value.tree, value.end, f" >> 8 or {value.text}"))
    if exit.is_in_comprehension:
        return "the status needs a variable, and a comprehension may forbid one"
    name = "status"
    while value.tree.has(name):
        name = "wait_" + name
    return Rewrite("safe", title, *surround(value, f"({name} := ", f") >> 8 or {name}"))
