"""The terms in which the catalog describes a library that starts processes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum, auto


class Shape(Enum):
    """Where a call has its command. Options follow it, as an object or as keywords."""

    LINE = auto()  # exec("ls -l")
    ARGV = auto()  # run(["ls", "-l"]), or a line in the list's place
    PROGRAM_THEN_LIST = auto()  # spawn("ls", ["-l"]), where the list may be left out
    SPREAD = auto()  # create_subprocess_exec("ls", "-l")


class Shell(Enum):
    """When the command goes to a shell."""

    ALWAYS = auto()
    NEVER = auto()
    OPTION = auto()  # with the `shell` option


class Input(Enum):
    """What becomes of the `input` option."""

    SOCKET = auto()
    PIPE = auto()
    DROPPED = auto()  # it is accepted and ignored
    NO_HAZARD = auto()  # there is no such option, or the library delivers it well


class Gives(Enum):
    """The protocol of what a call returns."""

    PROCESS = auto()  # a Popen, or a ChildProcess
    ASYNCIO = auto()  # asyncio's Process
    BUFFERED = auto()  # a ChildProcess whose output Node collects
    RESULT = auto()  # a finished child's status and output
    OUTPUT = auto()  # its output; a failure is thrown
    STATUS = auto()
    WAIT_STATUS = auto()  # as `waitpid` gives it
    OTHER = auto()  # nothing that a rule follows


class Api:
    """One function that starts a process."""

    def __init__(
        self,
        path: str,
        shape: Shape,
        gives: Gives = Gives.OTHER,
        *,
        blocking: bool = False,
        shell: Shell = Shell.OPTION,
        input: Input = Input.NO_HAZARD,
        has_timeout: bool = True,
        can_wrap: bool = False,  # the helper acts on it
        emits_error: bool = False,  # a program that cannot start is an `error` event
    ) -> None:
        self.path, self.name = path, path.rpartition(".")[2]
        self.shape, self.gives, self.blocking, self.shell, self.input = shape, gives, blocking, shell, input
        self.has_timeout, self.can_wrap, self.emits_error = has_timeout, can_wrap, emits_error

    def __repr__(self) -> str:
        return f"Api({self.path})"


class Library:
    def __init__(
        self,
        language: str,
        apis: Sequence[Api],
        *,
        synonyms: Mapping[str, str] | None = None,
        distinctive_names: Sequence[str] = (),
    ) -> None:
        """A function with one of the `distinctive_names` counts unless it is shown to be another."""
        self.language, self.apis = language, apis
        self.synonyms, self.distinctive_names = synonyms or {}, distinctive_names
