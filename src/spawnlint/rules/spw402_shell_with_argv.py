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
    with spaces and no quoting, also where `shell` is on only for Windows. Code for Windows alone is not
    reported, and nor, in Node, are tests, the values that SPW401 leaves alone, and a value in quotes that is
    not known to come from outside the program.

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
    if call.api.shell is not Shell.OPTION or call.options["shell"].is_never_set:
        return
    from spawnlint.facts.shells.arguments import drops_arguments, unquoted_argument, uses_shell_on_windows
    from spawnlint.facts.shells.scripts import is_windows_only, uses_shell

    if call.language == "python":
        if uses_shell(call) and drops_arguments(call) and not is_windows_only(call):
            message = "with `shell=True` only the first item runs, and it never gets the others"
            help = "remove `shell=True`, or join the list with `shlex.join`"
            yield Problem(call.region, message, help, mark=call.head)
    elif not call.flow.settings.is_test and (uses_shell(call) or uses_shell_on_windows(call)):
        if (argument := unquoted_argument(call)) and not is_windows_only(call):
            where = "with `shell` on" if uses_shell(call) else "on Windows, where `shell` is on"
            message = f"{where}, the arguments are joined unquoted, so they can split or run commands"
            if (position := getattr(argument, "position", None)) and position.quote:
                message = f"{where}, the arguments become shell text, and this one can escape its quotes"
            help = (
                "turn the shell off"
                if uses_shell(call)
                else "use cross-spawn, which starts `.cmd` files safely"
            )
            written = getattr(argument, "shown", None) or getattr(argument, "node", None)
            note = written.region if written and written not in (call.node, *call.callers) else None
            yield Problem(call.region, message, help, mark=call.head, note=(note, "this argument"))
