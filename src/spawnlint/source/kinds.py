"""Which files are checked, and as what."""

from __future__ import annotations

import os

KINDS = {
    **dict.fromkeys((".py", ".pyi", ".pyw"), "python"),
    **dict.fromkeys((".js", ".cjs", ".mjs", ".jsx"), "javascript"),
    **dict.fromkeys((".ts", ".cts", ".mts"), "typescript"),
    ".tsx": "tsx",
    ".ipynb": "notebook",
    **dict.fromkeys((".vue", ".svelte", ".astro"), "component"),
}
HEAD_SIZE = 256  # enough for a `#!` line
_INTERPRETER = (
    rb"(?:\xef\xbb\xbf)?#![^\r\n]*?[/ ]"
    rb"(?:(python|pypy)[\d.]*w?|(uv) run|(node)(?:js)?|(tsx|ts-node|bun|deno))(?![^\s])"
)


def kind_of(path: str, head: bytes) -> str | None:
    """By extension or, failing that, by a `#!` line at the start of `head`."""
    if kind := KINDS.get(os.path.splitext(path)[1].lower()):
        return kind
    if b"#!" not in head[:5]:
        return None
    import re

    match = re.match(_INTERPRETER, head)
    return match and ("javascript" if match[3] else "typescript" if match[4] else "python")
