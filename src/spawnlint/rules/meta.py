"""Rules about the analysis itself."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import Problem

if TYPE_CHECKING:
    from spawnlint.model import Span


def unanalysed_code(doubt: tuple[Span, str]) -> Iterator[Problem]:
    """A place that may hide a spawn call could not be decoded or parsed.

    spawnlint never passes in silence over code that could hide a finding. It reports a syntax error that
    touches a spawn call or its options, a file that it cannot read or decode, a file above the size limit,
    and values that are too tangled to follow. A syntax error anywhere else changes nothing.

    Wrong:

    ```python
    import subprocess

    subprocess.run(["jq", "."] check=True)
    ```

    Right:

    ```python
    import subprocess

    subprocess.run(["jq", "."], check=True)
    ```
    """
    span, cause = doubt
    yield Problem(
        span, f"{cause}, so a spawn call here may go unchecked", "mend the cause, or exclude the file"
    )


def unused_ignore(ignore: tuple[Span, list[str]]) -> Iterator[Problem]:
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
    span, unused = ignore
    if unused:
        yield Problem(
            span,
            f"nothing here is silenced by `{', '.join(unused)}`",
            "remove it from the comment",
        )
