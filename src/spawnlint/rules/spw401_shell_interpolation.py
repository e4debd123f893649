from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import BOTH, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", BOTH, is_quiet_in_tests=True, options=())
def shell_interpolation(call: SpawnCall) -> Iterator[Problem]:
    """An unquoted run-time value is built into shell text.

    The shell splits it at spaces and runs whatever follows a `;` or stands in `$(…)`. Quotation marks around
    it do not help, and nor does `JSON.stringify`. The text after `sh -c` counts too.

    Not reported: constants, numbers and pids; values from a quoting function, or checked against a pattern or
    a set; a command that comes from elsewhere, and parts named as shell text (`command`, `flags`); and code
    for Windows alone.

    Wrong:

    ```python
    import subprocess

    subprocess.run(f"cat {name}", shell=True)
    ```

    ```js
    import { execSync } from "node:child_process";

    execSync(`git checkout ${branch}`);
    ```

    Right:

    ```python
    import subprocess

    subprocess.run(["cat", name])
    ```

    ```js
    import { execFileSync } from "node:child_process";

    execFileSync("git", ["checkout", branch]);
    ```
    """
    if (value := call.command.interpolation) and not call.is_windows_only:
        message = "an unquoted value is built into shell text, where it can split or run commands"
        help = "pass an argument list without a shell"
        help += ", or quote it with `shlex.quote`" if call.language == "python" else ", as `execFile` takes"
        yield Problem(call.region, message, help, mark=call.head, note=(value, "this value"))
