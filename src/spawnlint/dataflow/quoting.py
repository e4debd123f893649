"""Which characters a shell acts on inside which quotes, and text that has been made free of some."""

from __future__ import annotations

import re
from collections.abc import Container
from enum import Enum
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import Value

if TYPE_CHECKING:
    from spawnlint.dataflow.regexes import Regex

SPECIAL = " ;&|$`<>()'\""
MATCH = "\0"  # in a replacement, stands for what was matched


class Quoting(Enum):
    """The quotes around a place in shell text. The value is the characters that are special there."""

    BARE = SPECIAL
    SINGLE = "'"
    DOUBLE = '$`"'


# Each is a character that a value may hold, with a place where it would do harm.
Hazards = frozenset[tuple[Quoting, str]]


def hazards_of(characters: Container[str]) -> Hazards:
    return frozenset((quoting, each) for quoting in Quoting for each in quoting.value if each in characters)


NO_HAZARDS: Hazards = frozenset()
ALL_HAZARDS = hazards_of(SPECIAL)
BY_QUOTING = frozenset(each for each in ALL_HAZARDS if each[0] is Quoting.BARE)  # what `shlex.quote` removes

# Text that the shell takes as plain characters, and after which the same quotes are open.
_INERT = {
    Quoting.BARE: r"""(?s)(?:[^\s;&|$`<>()'"\\]|\\.|'[^']*'|"[^"$`\\]*")*""",
    Quoting.SINGLE: r"""(?s)(?:[^']|'(?:\\.|"'")*')*""",
    Quoting.DOUBLE: r"""(?s)(?:[^"$`\\]|\\.|"(?:\\.|'[^']*')*")*""",
}


class Escaped(Value):
    """`text`, less the hazards that have been `removed`."""

    __slots__ = ("removed", "text")

    def __init__(self, text: Value, removed: Hazards) -> None:
        self.text, self.removed = text, removed


def removed_by(regex: Regex, replacement: str) -> Hazards:
    """The hazards that are gone once every match is replaced.

    Replacing `'` with `'\\''` removes the one hazard inside single quotes, and no other.
    """
    # Python's `\\\1` and JavaScript's `\$&` both put a backslash before the match.
    replacement = re.sub(
        r"\\(\\)(?=\\)|\\(?:\d|g<\w+>)|\$[&\d]", lambda found: found[1] or MATCH, replacement
    )
    return frozenset(
        (quoting, character)
        for quoting, character in hazards_of(regex.always_finds(SPECIAL))
        if re.fullmatch(_INERT[quoting], replacement.replace(MATCH, character))
    )
