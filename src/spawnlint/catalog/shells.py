"""The text of `sh -c`, in either language."""

from __future__ import annotations

import re

from stringzilla import contains

_SHELL = rb"""sh(?:(?<=["'`/]sh)|(?<=[bd]ash)|(?<=["'`/][zka]sh))(?:\.exe)?["'`]"""
_COMMAND_FLAG = rb"""-(?<=["'`]-)[a-zA-Z]*c[a-zA-Z]*["'`]"""


def may_invoke_shell(code: bytes) -> bool:
    """Without a `"sh"` and a `"-c"` somewhere, no argument list can hold them."""
    has_ending = any(contains(code, ending) for ending in (b'sh"', b"sh'", b"sh`", b"sh.exe"))
    return bool(has_ending and re.search(_SHELL, code) and re.search(_COMMAND_FLAG, code))
