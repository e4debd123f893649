from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Input
from spawnlint.rules.rule import JAVASCRIPT, Problem, rule
from spawnlint.rules.shared import input_note, node_drops_input, wrap_help

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("error", JAVASCRIPT, has_fix=True, options=("input",))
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
    if call.api.input is Input.SOCKET and not call.is_wrapped and call.options["input"].set_at:
        if not node_drops_input(call):
            message = f"`{call.name}` sends `input` over a socket, which can hang on macOS"
            yield Problem(
                call.region, message, wrap_help(call), mark=call.head, note=input_note(call), wrap=call
            )
