from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import JAVASCRIPT, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", JAVASCRIPT, is_quiet_in_tests=True)
def capped_output(call: SpawnCall) -> Iterator[Problem]:
    """Output is captured under the default `maxBuffer`.

    Past 1 MiB, Node kills the child and fails with `ENOBUFS` or `ERR_CHILD_PROCESS_STDIO_MAXBUFFER`, even if
    nothing uses the output. Commands such as `git log` and `git diff` get there as a project grows.

    Wrong:

    ```js
    import { execSync } from "node:child_process";

    const log = execSync("git log");
    ```

    Right:

    ```js
    import { execSync } from "node:child_process";

    const log = execSync("git log", { maxBuffer: 256 * 1024 * 1024 });
    ```
    """
    if not call.api.path.startswith(("child_process.", "cross-spawn.")) or call.is_configured:
        return
    streams = {call.options.stream(name) for name in ("stdout", "stderr")}
    captures = call.api.gives is Gives.BUFFERED or (call.api.blocking and "pipe" in streams)
    if captures and call.options["maxBuffer"].is_never_set:
        message = f"`{call.name}` kills the child once its output passes 1 MiB"
        yield Problem(
            call.region, message, "set `maxBuffer`, or stream the output with `spawn`", mark=call.head
        )
