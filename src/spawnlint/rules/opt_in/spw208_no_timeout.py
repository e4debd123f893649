from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import BOTH, Problem, rule
from spawnlint.rules.shared import OR_RUN_BOUNDED

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", BOTH)
def no_timeout(call: SpawnCall) -> Iterator[Problem]:
    """A blocking spawn has no timeout.

    A child that hangs then hangs its parent, with no word of why. In Python,
    `spawnlint.runtime.run_bounded` also ends what the child started.

    Wrong:

    ```python
    import subprocess

    subprocess.run(["make"])
    ```

    Right:

    ```python
    import subprocess

    subprocess.run(["make"], timeout=600)
    ```
    """
    if call.api.blocking and not call.is_configured and call.options["timeout"].is_never_set:
        help = "set `timeout`" if call.api.has_timeout else "use `subprocess.run` with `timeout`"
        help += OR_RUN_BOUNDED if call.language == "python" else ""
        yield Problem(
            call.region,
            f"`{call.name}` has no timeout, so a stuck child blocks it for ever",
            help,
            mark=call.head,
        )
