from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Shell
from spawnlint.rules.rule import BOTH, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("error", BOTH, options=())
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
    if call.api.shell is not Shell.OPTION or not call.uses_shell:
        return
    if call.language == "python":
        is_wrong = call.command.is_list_with_arguments
        message = "with `shell=True` only the first item runs, and it never gets the others"
    else:
        is_wrong = call.command.has_unquoted_arguments
        message = "with `shell` on, the arguments are joined unquoted, so they can split or run commands"
    if is_wrong and not call.is_windows_only:
        yield Problem(call.region, message, "turn the shell off", mark=call.head)
