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
    PROGRAM_THEN_OPTIONS = auto()  # Command("ls", { args: ["-l"] })


class Shell(Enum):
    """When the command goes to a shell."""

    ALWAYS = auto()
    NEVER = auto()
    OPTION = auto()  # with the `shell` option
    IF_LINE = auto()  # when it is a line, and not a list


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
        options: Mapping[str, tuple[str, ...]] | None = None,
        skipped: int = 0,  # arguments that come before the command
        has_timeout: bool = True,
        input_advice: str = "write it to the child's stdin: `child.stdin.end(input)`",  # where it is dropped
        killed_means_exited: bool = False,  # in Node, `killed` only means that a signal was sent
        can_wrap: bool = False,  # the helper acts on it
        emits_error: bool = False,  # a program that cannot start is an `error` event
        binds_options: bool = False,  # given options alone, it returns a function that has them
    ) -> None:
        """Rules ask for an option by the name that Node or `subprocess` gives it.

        `options` has the keys, dotted where nested, that play each such role here. A role that it leaves
        out is never set. With None, every option has the standard name and meaning.
        """
        self.path, self.name = path, path.rpartition(".")[2]
        self.shape, self.gives, self.blocking, self.shell, self.input = shape, gives, blocking, shell, input
        self.options, self.skipped, self.has_timeout = options, skipped, has_timeout
        self.input_advice, self.killed_means_exited = input_advice, killed_means_exited
        self.can_wrap, self.emits_error, self.binds_options = can_wrap, emits_error, binds_options

    def __repr__(self) -> str:
        return f"Api({self.path})"


def standard(*roles: str) -> dict[str, tuple[str, ...]]:
    """For `Api.options`: these have their standard names."""
    return {role: (role,) for role in roles}


class Library:
    def __init__(
        self,
        apis: Sequence[Api],
        *,
        synonyms: Mapping[str, str] | None = None,
        other_modules: Sequence[str] = (),  # they export the same functions
        installers: Sequence[str] = (),  # modules that make the functions global
        global_name: str | None = None,  # the object that holds the functions, where it needs no import
        distinctive_names: Sequence[str] = (),
    ) -> None:
        """`synonyms` are other paths to the functions.

        A function with one of the `distinctive_names` counts unless the file shows it to be another.
        """
        self.apis, self.global_name, self.distinctive_names = apis, global_name, distinctive_names
        self.paths = {api.path: api for api in apis}
        self.paths |= {synonym: self.paths[path] for synonym, path in (synonyms or {}).items()}
        self.installers = installers
        self.paths |= {
            f"{module}.{api.path.partition('.')[2]}": api
            for module in (*other_modules, *installers)
            for api in apis
        }
        steps = [path.replace("()", "").split(".") for path in self.paths]
        self.modules = {each[0] for each in steps} - {global_name}
        self.members = frozenset(step for each in steps for step in each[1:])
        self.names = {each[-1] for each in steps if each[-1] != "__init__"}  # what a call ends in
