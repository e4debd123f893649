from __future__ import annotations

import re
from collections.abc import Iterator

from spawnlint.catalog.helper import HELPER_MARK
from spawnlint.fix.edits import Change
from spawnlint.model import HELPER_TEXT
from spawnlint.rules.rule import BOTH, Problem, Rewrite, rule
from spawnlint.source.text import Region, Source


@rule("warning", BOTH, has_fix=True, subjects="helpers", options=())
def outdated_helper(source: Source) -> Iterator[Problem]:
    """A helper file is of an older format.

    Format 1 changes the call to whatever function it wraps: a mock sees other options, and under Deno
    the child gets no input. Format 2 acts only on Node's and CPython's own functions, and has the same API.

    `--fix` writes the file afresh, as `--write-helper` does. Edits to it are lost, as its header says.

    Wrong:

    ```js
    // spawnlint helper, format 1.
    ```

    Right:

    ```js
    // spawnlint helper, format 2.
    ```
    """
    if mark := re.search(re.escape(HELPER_MARK) + rb"1\b", source.data[:1000]):
        whole = Change(Region(source, 0, len(source.data)), HELPER_TEXT)
        yield Problem(
            Region(source, *mark.span()),
            "this helper is of format 1, which changes calls to mocks and loses the input under Deno",
            "refresh it",
            fix=lambda: Rewrite("safe", "Refresh the helper", whole),
        )
