from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import JAVASCRIPT, Problem, Rewrite, rule

if TYPE_CHECKING:
    from spawnlint.facts.children.early_output import EarlyOutput
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", JAVASCRIPT, has_fix=True, options=())
def output_at_exit(call: SpawnCall) -> Iterator[Problem]:
    """Collected output is used on `exit`, before the pipes are drained.

    `exit` says that the child has ended; `close` says that its output has all arrived too. Output that
    only goes into an error message is left alone.

    The fix is unsafe, since `close` waits for every descendant that holds the pipes open.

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
    if call.api.gives not in (Gives.PROCESS, Gives.BUFFERED):
        return
    from spawnlint.facts.children.child import child_of
    from spawnlint.facts.children.early_output import early_outputs

    for early in early_outputs(child) if (child := child_of(call)) else ():
        message = "output can still be on its way at `exit`, so this may use only part of it"
        note, fix = (early.read_at, "used here"), partial(_listen_for_close, early)
        yield Problem(early.region, message, "listen for `close`", mark=early.head, note=note, fix=fix)


def _listen_for_close(early: EarlyOutput) -> Rewrite | str:
    from spawnlint.fix.edits import replace

    if not (names := early.event_names):
        return "the event is named, or its listener removed, in a way that cannot be renamed"
    changes = (replace(name, name.text.replace("exit", "close")) for name in names)
    risk = "`close` waits for descendants that hold the pipes open"
    return Rewrite("unsafe", "Listen for `close`", *changes, risk=risk)
