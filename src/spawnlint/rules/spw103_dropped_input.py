from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives, Input
from spawnlint.rules.rule import BOTH, Problem, rule
from spawnlint.rules.shared import input_note, node_drops_input

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall

_PIPE_STDIN = 'make `stdio[0]` `"pipe"`'


@rule("error", BOTH, options=("input",))
def dropped_input(call: SpawnCall) -> Iterator[Problem]:
    """The child never gets its input.

    Node's asynchronous `exec`, `execFile`, `spawn` and `fork` have no `input` option. The synchronous
    ones drop it without a word when `stdio[0]` is `ignore`, `inherit` or a descriptor, and so does
    `child.stdin?.write(data)`. Python's `communicate(data)` needs a child started with `stdin=PIPE`.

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
        if call.api.gives in (Gives.PROCESS, Gives.ASYNCIO):
            yield from _communicates_without_pipe(call)
    elif call.api.input in (Input.DROPPED, Input.SOCKET) and call.options["input"].set_at:
        yield from _dropped_option(call)
    elif call.api.gives is Gives.PROCESS and call.options.stream("stdin") == "other":
        yield from _writes_without_pipe(call)


def _communicates_without_pipe(call: SpawnCall) -> Iterator[Problem]:
    from spawnlint.facts.children.child import child_of

    for wait in child.waits if (child := child_of(call)) else ():
        if wait.sends_input and not wait.use.is_shared and call.options.stream("stdin") == "other":
            message = "`communicate` cannot deliver its input: the child's stdin is not a pipe"
            help, note = "start the child with `stdin=PIPE`", (call.head, "started here")
            yield Problem(wait.region, message, help, mark=wait.head, note=note)


def _dropped_option(call: SpawnCall) -> Iterator[Problem]:
    from spawnlint.facts.runtime import never_runs_on_node

    if call.api.input is Input.DROPPED:
        from spawnlint.facts.children.feeds import writes_input_itself

        is_dropped, help = not writes_input_itself(call), call.api.input_advice
        message = f"`{call.name}` has no `input` option, so the child never gets it"
    else:
        is_dropped, help = node_drops_input(call), _PIPE_STDIN
        message = f"`{call.name}` drops `input` because `stdio[0]` is not a pipe"
    if is_dropped and not never_runs_on_node(call):
        yield Problem(call.region, message, help, mark=call.head, note=input_note(call))


def _writes_without_pipe(call: SpawnCall) -> Iterator[Problem]:
    from spawnlint.facts.children.child import child_of
    from spawnlint.facts.children.feeds import feeds_of

    for feed in feeds_of(child) if (child := child_of(call)) else ():
        if feed.is_certain:
            message = "this never reaches the child: `stdin` is null because `stdio[0]` is not a pipe"
            yield Problem(feed.region, message, _PIPE_STDIN, mark=feed.head, note=(call.head, "started here"))
            return
