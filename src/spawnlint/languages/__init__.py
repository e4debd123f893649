"""One front end for each language. Only the one that a file needs is imported."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.syntax.language import Language


def front_end(language: str) -> Language:
    if language == "python":
        from spawnlint.languages import python

        return python
    from spawnlint.languages import javascript

    return javascript
