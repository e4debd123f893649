from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Shell
from spawnlint.rules.rule import JAVASCRIPT, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("error", JAVASCRIPT)
def batch_file_without_shell(call: SpawnCall) -> Iterator[Problem]:
    """A `.cmd` or `.bat` file is spawned with no shell.

    Since the mend for CVE-2024-27980, in Node 18.20.2 and 20.12.2, this fails with `EINVAL` on Windows. The
    rule rests on Node's `src/process_wrap.cc`: we have not run it on Windows.

    Wrong:

    ```js
    import { execFileSync } from "node:child_process";

    execFileSync(process.platform === "win32" ? "npm.cmd" : "npm", ["test"]);
    ```

    Right:

    ```js
    import { execSync } from "node:child_process";

    execSync("npm test");
    ```
    """
    # A library such as cross-spawn adds a shell.
    is_direct = call.api.path.startswith("child_process.") and call.api.shell is Shell.OPTION
    if not is_direct or call.is_configured:
        return
    from spawnlint.facts.batch_file import batch_file_started

    if name := batch_file_started(call):
        message = (
            f"`{call.name}` starts a `{name[-4:]}` file with no shell, which fails with `EINVAL` on Windows"
        )
        help = "use cross-spawn, or set `shell` if every argument is constant"
        yield Problem(call.region, message, help, mark=call.head)
