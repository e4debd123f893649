from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Input
from spawnlint.rules.input_fix import gets_a_file, wrap_fix, wrap_help
from spawnlint.rules.rule import BOTH, Problem, rule
from spawnlint.rules.shared import node_drops_input

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", BOTH, has_fix=True, options=("input",))
def opaque_options(call: SpawnCall) -> Iterator[Problem]:
    """A synchronous spawn has options that cannot be seen, so `input` cannot be ruled out.

    They may come from parsed data or an installed package. Turn this rule on to be sure that no `input`
    comes in that way: the fix wraps the call, and the helper passes a call without input through untouched.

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
    if call.api.input in (Input.SOCKET, Input.PIPE) and not gets_a_file(call):
        option = call.options["input"]
        if option.is_hidden and not option.set_at and not node_drops_input(call):
            message = f"the options of `{call.name}` cannot be seen here, so they may carry `input`"
            yield Problem(call.region, message, wrap_help(call), mark=call.head, fix=lambda: wrap_fix(call))
