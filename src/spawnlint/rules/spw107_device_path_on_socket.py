from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import JAVASCRIPT, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", JAVASCRIPT)
def device_path_on_socket(call: SpawnCall) -> Iterator[Problem]:
    """A command names `/dev/stdin`, `/dev/stdout` or `/dev/stderr` while that stream is Node's socket.

    What Node calls a pipe is a socket. Linux cannot open a socket by path, so the child fails with "No such
    device or address", though the same command works in a terminal and on macOS. A stream that shell text
    replaces, and a program that does not open the path here, such as `awk` or `ssh`, are not reported.

    Wrong:

    ```js
    import { execFileSync } from "node:child_process";

    execFileSync("pandoc", ["a.md", "-o", "/dev/stdout"]);
    ```

    Right:

    ```js
    import { execFileSync } from "node:child_process";

    execFileSync("pandoc", ["a.md", "-o", "-"]);
    ```
    """
    if call.api.options is not None or call.is_configured:
        return  # other libraries see to the streams themselves
    from spawnlint.facts.device_paths import device_paths

    for path, stream in device_paths(call):
        message = f"on Linux the child cannot open `{path}`, because Node makes its {stream} a socket"
        help = f"let the program use its {stream} directly, often written `-`, or give it a file"
        yield Problem(call.region, message, help, mark=call.head)
        return
