"""What a script does that fails when its stdin is a regular file."""

from __future__ import annotations

import re

_HINTS = ("ref(", "_read", "/dev/", "register(", "FIFO", "isSocket(")  # spare most runs the pattern
_NEEDS_STREAM = (
    r"\bstdin\s*\.\s*(?:un)?ref\s*\(|\bconnect_read_pipe\b|-[pS] \"?/dev/(?:stdin|fd/0)"
    r"|\b(?:register|add_reader)\(\s*(?:sys\.stdin|0\b)|\bS_ISFIFO\b|\.is(?:FIFO|Socket)\("
)
_ASKS_FIRST = r"\bstdin\s*\.\s*(?:un)?ref\s*(?:\)|&&|[=!]=|\?(?!\.))"  # `if (stdin.unref) …`


def stream_need_in(script: str) -> str | None:
    """The words that show it, outside comments."""
    for match in re.finditer(_NEEDS_STREAM, script) if any(hint in script for hint in _HINTS) else ():
        is_about_other_files = match[0].startswith((".is", "S_IS")) and "fstat" not in script
        is_guarded = "ref" in match[0] and re.search(_ASKS_FIRST, script)
        before = script[script.rfind("\n", 0, match.start()) + 1 : match.start()]
        if not (is_about_other_files or is_guarded) and not before.lstrip().startswith(
            ("#", "//", "/*", "*")
        ):
            return match[0].strip(".( ")
    return None
