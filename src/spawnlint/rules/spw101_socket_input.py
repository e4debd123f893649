from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Input
from spawnlint.facts.runtime import never_runs_on_node
from spawnlint.rules.input_fix import gets_a_file, input_problem
from spawnlint.rules.rule import JAVASCRIPT, Problem, rule
from spawnlint.rules.shared import node_drops_input

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("error", JAVASCRIPT, has_fix=True, options=("input",))
def socket_input(call: SpawnCall) -> Iterator[Problem]:
    """`input` reaches a synchronous spawn in Node.

    `spawnSync`, `execSync` and `execFileSync` send `input` over a Unix socket. A child that exits without
    reading it all makes the call fail with `EPIPE`, often only under load. On macOS a child that has read
    it all is sometimes never woken for end of file, and the call stalls until its timeout, or for ever
    (this is reported by others; we have no Mac). On Linux, a child that opens `/dev/stdin` gets `ENXIO`.

    A regular file has none of these faults. `--fix` wraps the call in a small helper that gives the child
    one. Code that evidently runs only on Bun or Deno is not reported.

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
    if call.api.input is Input.SOCKET and not gets_a_file(call) and call.options["input"].set_at:
        if not node_drops_input(call) and not never_runs_on_node(call):
            message = (
                f"`{call.name}` sends `input` over a socket, which can fail with `EPIPE` and stall on macOS"
            )
            yield input_problem(call, message)
