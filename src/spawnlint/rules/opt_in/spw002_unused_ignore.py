from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import BOTH, Problem, rule

if TYPE_CHECKING:
    from spawnlint.source.text import Region


@rule("warning", BOTH, subjects="ignores")
def unused_ignore(ignore: tuple[Region, list[str]]) -> Iterator[Problem]:
    """A `spawnlint: ignore` comment silences nothing.

    A stale comment hides the next real finding on its line. Rules that are not selected are given the
    benefit of the doubt; a code that does not exist is not.

    Wrong:

    ```js
    import { execSync } from "node:child_process";

    execSync("make"); // spawnlint: ignore[SPW101]
    ```

    Right:

    ```js
    import { execSync } from "node:child_process";

    execSync("jq .", { input }); // spawnlint: ignore[SPW101] runs on Linux only
    ```
    """
    region, unused = ignore
    if unused:
        yield Problem(
            region,
            f"nothing here is silenced by `{', '.join(unused)}`",
            "remove it from the comment",
        )
