"""Rules about what reaches a shell."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import Problem

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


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
        yield Problem(call.span, message, help, mark=call.head, note=(value, "this value"))


def shell_with_argv(call: SpawnCall) -> Iterator[Problem]:
    """An argument list is given with the shell on.

    Python runs the first item as the command, and the program never sees the others. Node joins them all
    with spaces and no quoting. Code for Windows alone, and plain constant words in Node, are not
    reported.

    Wrong:

    ```python
    import subprocess

    subprocess.run(["ls", "-l"], shell=True)
    ```

    ```js
    import { spawnSync } from "node:child_process";

    spawnSync("cat", [file], { shell: true });
    ```

    Right:

    ```python
    import subprocess

    subprocess.run(["ls", "-l"])
    ```

    ```js
    import { spawnSync } from "node:child_process";

    spawnSync("cat", [file]);
    ```
    """
    if call.api.shell != "option" or not call.uses_shell:
        return
    if call.language == "python":
        is_wrong = call.command.is_list_with_arguments
        message = "with `shell=True` only the first item runs, and it never gets the others"
    else:
        is_wrong = call.command.has_unquoted_arguments
        message = "with `shell` on, the arguments are joined unquoted, so they can split or run commands"
    if is_wrong and not call.is_windows_only:
        yield Problem(call.span, message, "turn the shell off", mark=call.head)
