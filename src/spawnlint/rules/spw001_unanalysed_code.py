from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import BOTH, Problem, rule

if TYPE_CHECKING:
    from spawnlint.source.text import Region


@rule("error", BOTH, subjects="gaps")
def unanalysed_code(gap: tuple[Region, str]) -> Iterator[Problem]:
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
    region, cause = gap
    yield Problem(
        region, f"{cause}, so a spawn call here may go unchecked", "mend the cause, or exclude the file"
    )
