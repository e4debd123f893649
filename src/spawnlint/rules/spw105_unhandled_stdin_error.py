from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import JAVASCRIPT, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", JAVASCRIPT, is_quiet_in_tests=True, options=())
def unhandled_stdin_error(call: SpawnCall) -> Iterator[Problem]:
    """A child's stdin has no `error` listener, so writing to a child that has exited crashes the parent.

    The write fails later, with `EPIPE`, as an event of the stream. Neither a listener on the child, a
    callback of `write` nor a `try` catches it. `stream.pipeline` does. Constant text that is written
    straight after the start is left alone: it is in the pipe before the child can exit.

    Wrong:

    ```js
    import { execFile } from "node:child_process";

    const child = execFile("jq", ["."], done);
    child.stdin.end(json);
    ```

    Right:

    ```js
    import { execFile } from "node:child_process";

    const child = execFile("jq", ["."], done);
    child.stdin.on("error", report);
    child.stdin.end(json);
    ```
    """
    if call.api.gives not in (Gives.PROCESS, Gives.BUFFERED):
        return
    if call.options.stream("stdin") == "other":
        return
    from spawnlint.facts.children.child import own_child_of
    from spawnlint.facts.children.feeds import feeds_of, is_stdin_handed_on

    child = own_child_of(call)
    feeds = [feed for feed in feeds_of(child) if not feed.is_constant_at_start] if child else []
    if child and feeds and not (child.handles_errors_of("stdin") or is_stdin_handed_on(child)):
        yield Problem(
            feeds[0].region,
            "stdin has no `error` listener: a child that exits early crashes this process (`EPIPE`)",
            'add `child.stdin.on("error", …)`: a listener on the child does not hear it',
            mark=feeds[0].head,
            note=(call.head, "started here"),
        )
