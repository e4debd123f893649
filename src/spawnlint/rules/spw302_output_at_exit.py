from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import JAVASCRIPT, Problem, Rewrite, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", JAVASCRIPT, has_fix=True, options=())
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
        yield Problem(
            early.region, message, "listen for `close`", mark=early.head, note=note, rewrite=rewrite
        )
