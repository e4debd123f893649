"""Rules about how a child gets its input."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import Problem

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


def _wrap_help(call: SpawnCall) -> str:
    wrapper = "with_input_file" if call.language == "python" else "withInputFile"
    if call.is_configured:
        return f"use `{wrapper}` inside the wrapper, then remove it from `wrappers`"
    if not call.api.can_wrap:
        return "write the input to a file, and pass its descriptor as `stdin`"
    return f"give the child a file: `{wrapper}({call.name})(…)`"


def _input_note(call: SpawnCall) -> tuple[tuple[int, int] | None, str]:
    return call.options["input"].set_at, "`input` is set here"


def _node_drops_input(call: SpawnCall) -> bool:
    # execa sorts `stdio` out for itself.
    return (
        call.api.input == "socket" and call.api.gives != "other" and call.options.stream("stdin") == "other"
    )


def socket_input(call: SpawnCall) -> Iterator[Problem]:
    """`input` reaches a synchronous spawn in Node.

    `spawnSync`, `execSync` and `execFileSync` send `input` over a Unix socket. On macOS a child that has
    read it all is sometimes never woken for end of file, and the call hangs until its timeout, or for
    ever (this is reported by others; we have no Mac). Everywhere, a child that exits without reading it
    all makes the call fail with `EPIPE`. On Linux, a child that opens `/dev/stdin` gets `ENXIO`.

    A regular file has none of these faults. `--fix` wraps the call in a small helper that gives the child
    one.

    Wrong:

    ```js
    import { spawnSync } from "node:child_process";

    spawnSync("jq", ["."], { input: json });
    ```

    Right:

    ```js
    import { spawnSync } from "node:child_process";
    import { withInputFile } from "./with-input-file.mjs";

    withInputFile(spawnSync)("jq", ["."], { input: json });
    ```
    """
    if call.api.input == "socket" and not call.is_wrapped and call.options["input"].set_at:
        if not _node_drops_input(call):
            message = f"`{call.name}` sends `input` over a socket, which can hang on macOS"
            yield Problem(
                call.span, message, _wrap_help(call), mark=call.head, note=_input_note(call), wrap=call
            )


def pipe_input(call: SpawnCall) -> Iterator[Problem]:
    """`input=` reaches `subprocess.run` or `check_output`.

    Python uses a pipe, and does not have Node's stall on macOS. Its hazards are smaller: a child that
    stops reading is never reported, since `BrokenPipeError` is swallowed; a parent with `SIGPIPE` reset
    to its default is killed; and on Windows `timeout=` does not cover a blocked write in releases without
    the fix for CPython gh-87512.

    `--fix` wraps the call in a small helper that gives the child a file, and tells how much of it went
    unread.

    Wrong:

    ```python
    import subprocess

    subprocess.run(["jq", "."], input=data, check=True)
    ```

    Right:

    ```python
    import subprocess

    from _with_input_file import with_input_file

    with_input_file(subprocess.run)(["jq", "."], input=data, check=True)
    ```
    """
    if call.api.input == "pipe" and not call.is_wrapped and call.options["input"].set_at:
        message = f"`{call.name}` sends `input` over a pipe, so a child that stops reading goes unnoticed"
        yield Problem(call.span, message, _wrap_help(call), mark=call.head, note=_input_note(call), wrap=call)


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

    execFile("jq", ["."], done).stdin.end(json);
    ```

    ```python
    from subprocess import PIPE, Popen

    Popen(["jq", "."], stdin=PIPE, stdout=PIPE).communicate(data)
    ```
    """
    if call.language == "python":
        feeds = (
            [wait for wait in call.child.waits if wait.sends_input and not wait.is_shared]
            if call.child
            else []
        )
        for wait in feeds if feeds and call.options.stream("stdin") == "other" else ():
            message = "`communicate` cannot deliver its input: the child's stdin is not a pipe"
            note = (call.head, "started here")
            yield Problem(wait.span, message, "start the child with `stdin=PIPE`", mark=wait.head, note=note)
    elif call.api.input == "dropped" and call.options["input"].set_at and not call.writes_input_itself:
        message = f"`{call.name}` has no `input` option, so the child never gets it"
        help = "write it to the child's stdin: `child.stdin.end(input)`"
        yield Problem(call.span, message, help, mark=call.head, note=_input_note(call))
    elif call.api.input == "socket" and call.options["input"].set_at and _node_drops_input(call):
        message = f"`{call.name}` drops `input` because `stdio[0]` is not a pipe"
        yield Problem(call.span, message, 'make `stdio[0]` `"pipe"`', mark=call.head, note=_input_note(call))


def opaque_options(call: SpawnCall) -> Iterator[Problem]:
    """A synchronous spawn has options that cannot be seen, so `input` cannot be ruled out.

    Values are followed within one file. Turn this rule on to be sure that no `input` comes in from
    another: the fix wraps the call, and the helper passes a call without input through untouched.

    Wrong:

    ```js
    import { spawnSync } from "node:child_process";

    export const jq = (options) => spawnSync("jq", ["."], { ...options, timeout: 5000 });
    ```

    Right:

    ```js
    import { spawnSync } from "node:child_process";
    import { withInputFile } from "./with-input-file.mjs";

    export const jq = (options) => withInputFile(spawnSync)("jq", ["."], { ...options, timeout: 5000 });
    ```
    """
    if call.api.input in ("socket", "pipe") and not call.is_wrapped:
        option = call.options["input"]
        if option.is_hidden and not option.set_at and not _node_drops_input(call):
            message = f"the options of `{call.name}` cannot be seen here, so they may carry `input`"
            yield Problem(call.span, message, _wrap_help(call), mark=call.head, wrap=call)
