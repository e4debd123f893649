"""What a script does that fails when its stdin is a regular file."""

from __future__ import annotations

import re

# Each starts with fixed text, which `re` finds many times faster than it tries alternatives.
_NEEDS_STREAM = (
    r"stdin(?<!\wstdin)\s*\.\s*(?:un)?ref\s*\(",
    r"connect_read_pipe\b",
    r'-[pS] "?/dev/(?:stdin|fd/0)',
    r"register(?<!\wregister)\(\s*(?:sys\.stdin|0\b)",
    r"add_reader\(\s*(?:sys\.stdin|0\b)",
    r"S_ISFIFO\b",
    r"\.is(?:FIFO|Socket)\(",
)
_ASKS_FIRST = r"\bstdin\s*\.\s*(?:un)?ref\s*(?:\)|&&|[=!]=|\?(?!\.))"  # `if (stdin.unref) …`


def stream_need_in(script: str) -> str | None:
    """The words that show it, outside comments."""
    for match in (match for pattern in _NEEDS_STREAM for match in re.finditer(pattern, script)):
        is_about_other_files = match[0].startswith((".is", "S_IS")) and "fstat" not in script
        is_guarded = "ref" in match[0] and re.search(_ASKS_FIRST, script)
        before = script[script.rfind("\n", 0, match.start()) + 1 : match.start()]
        if not (is_about_other_files or is_guarded) and not before.lstrip().startswith(
            ("#", "//", "/*", "*")
        ):
            return match[0].strip(".( ")
    return None
