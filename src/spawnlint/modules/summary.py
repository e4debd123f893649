"""What importers need to know about a module before they parse it."""

from enum import IntFlag, auto
from typing import NamedTuple

from spawnlint.model import Span

WHOLE_MODULE = "default"  # as the name of an export: importers choose a name themselves
ANY_OPTION = "**"  # among the keywords of `Export.plain_call`


class Role(IntFlag):
    """What a wrapper lets its callers decide, by a parameter or by what it returns."""

    ARGUMENTS = auto()  # the program, or a stretch of its arguments
    SHELL_TEXT = auto()
    OPTIONS = auto()  # passed on whole
    OPTION_VALUE = auto()  # of one that can make a child hang, or lose its input or arguments
    HABIT = auto()  # the value of an option that only the rules which are quiet in tests read
    CHILD = auto()
    STATUS = auto()


class Export(NamedTuple):
    """A way to reach a spawn: by calling `name` or, for a class or an object, its `member`."""

    name: str
    member: str = ""
    # A call only gives the command if it has at most this many arguments, and none of these keywords.
    plain_call: tuple[int, tuple[str, ...]] | None = None
    is_quiet_in_tests: bool = False  # a caller can choose only its command and its habits


# The offset of a wrapper, the `Role` of each parameter and then of the result, and its calls that spawn.
Forwards = tuple[int, tuple[int, ...], tuple[Span, ...]]


class Summary(NamedTuple):
    """Plain data, so that it can be cached. It proposes where to look; evaluating the calls decides."""

    exports: frozenset[Export] = frozenset()
    forwards: tuple[Forwards, ...] = ()


NOTHING = Summary()
