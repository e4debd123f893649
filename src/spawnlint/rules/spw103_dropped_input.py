from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Input
from spawnlint.facts.child import child_of
from spawnlint.facts.feeds import writes_input_itself
from spawnlint.facts.runtime import never_runs_on_node
from spawnlint.rules.rule import BOTH, Problem, rule
from spawnlint.rules.shared import input_note, node_drops_input

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("error", BOTH, options=("input",))
def dropped_input(call: SpawnCall) -> Iterator[Problem]:
    """The child never gets its input.

    Node's asynchronous `exec`, `execFile`, `spawn` and `fork` have no `input` option. The synchronous
    ones drop it without a word when `stdio[0]` is `ignore`, `inherit` or a descriptor. Python's
    `communicate(data)` has nowhere to send the data unless the child was started with `stdin=PIPE`.

    Wrong:

    ```js
    import { execFile } from "node:child_process";

    execFile("jq", ["."], { input: json }, done);
    ```

    ```python
    from subprocess import PIPE, Popen

    Popen(["jq", "."], stdout=PIPE).communicate(data)
    ```

    Right:

    ```js
    import { execFile } from "node:child_process";

    execFile("jq", ["."], done).stdin.on("error", report).end(json);
    ```

    ```python
    from subprocess import PIPE, Popen

    Popen(["jq", "."], stdin=PIPE, stdout=PIPE).communicate(data)
    ```
    """
    if call.language == "python":
        waits = child.waits if (child := child_of(call)) else []
        feeds = [wait for wait in waits if wait.sends_input and not wait.use.is_shared]
        for wait in feeds if feeds and call.options.stream("stdin") == "other" else ():
            message = "`communicate` cannot deliver its input: the child's stdin is not a pipe"
            note = (call.head, "started here")
            yield Problem(
                wait.region, message, "start the child with `stdin=PIPE`", mark=wait.head, note=note
            )
    elif call.api.input is Input.DROPPED and call.options["input"].set_at:
        if never_runs_on_node(call) or ((child := child_of(call)) and writes_input_itself(child)):
            return
        message = f"`{call.name}` has no `input` option, so the child never gets it"
        help = call.api.input_advice
        yield Problem(call.region, message, help, mark=call.head, note=input_note(call))
    elif call.api.input is Input.SOCKET and call.options["input"].set_at and node_drops_input(call):
        if never_runs_on_node(call):
            return
        message = f"`{call.name}` drops `input` because `stdio[0]` is not a pipe"
        yield Problem(call.region, message, 'make `stdio[0]` `"pipe"`', mark=call.head, note=input_note(call))
