"""One package for each language. Only the one that a file needs is imported."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.syntax.language import Language


def language_named(language: str) -> Language:
    if language == "python":
        from spawnlint.syntax import python

        return python
    from spawnlint.syntax import javascript

    return javascript
