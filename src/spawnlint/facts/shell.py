"""The shell text that a spawn runs, and what is wrong with it."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Shell
from spawnlint.catalog.shells import (
    Dialect,
    ShellProgram,
    may_invoke_shell,
)
from spawnlint.dataflow import sequences
from spawnlint.dataflow.values import (
    ABSENT,
    Many,
    Pending,
    Reason,
    Splat,
    Unknown,
    Value,
    Values,
    is_nothing,
    is_speculative,
    unedited,
)
from spawnlint.facts import platform
from spawnlint.facts.handover import handed_over
from spawnlint.facts.shell_text import HOLE, START, has_lasting_parts, sketch, sketches
from spawnlint.syntax.control import conditions_of

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.interpolation import Hole, Layout
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

# One word, an operator that is meant for the shell, or what is already in quotes.
_FIT_FOR_SHELL = rf"""[\w@%+=:,./^~\\{HOLE}-]+|[|&<>12]+|(?:[\w=-]|"[^"]*"|'[^']*')+"""


class Script:
    """Shell text. `program` is the one in the argument list that is given it, if there is one."""

    def __init__(self, call: SpawnCall, text: Value, program: ShellProgram | None = None) -> None:
        self.text, self.program, self._call = text, program, call

    @cached_property
    def holes(self) -> list[Hole]:
        dialect = self.program.dialect if self.program else Dialect.POSIX
        return _layout(self._call, dialect).read(self.text)

    @property
    def may_leave_orphans(self) -> bool:
        """Whether the shell may start more than one lasting program here, which its death would not end."""
        if self.program and (self.program.is_remote or self.program.dialect is Dialect.POWERSHELL):
            return False
        return any(map(has_lasting_parts, sketches(self._call.flow.brief, self.text)))

    @property
    def is_from_elsewhere(self) -> bool:
        """Whether a whole command is read at run time, as a task runner's is."""
        if (self.program and self.program.is_remote) or sketch(self._call.flow.brief, self.text).startswith(
            "exec "
        ):
            return False
        if (
            self._call.language == "javascript"
            and not self.program
            and any(argv[1:] for argv in self._call.command.argvs)
        ):
            return False  # it is only the program
        return any(hole.is_command_from_elsewhere for hole in self.holes)


def scripts_of(call: SpawnCall) -> tuple[Script, ...]:
    return call.flow.ask(_scripts, call)


def _scripts(flow: Flow, call: SpawnCall) -> tuple[Script, ...]:
    if uses_shell(call):
        firsts = dict.fromkeys(argv[0] for argv in call.command.argvs if argv)
        return tuple(Script(call, text) for text in firsts if type(text) is not Splat)
    trees = {each.tree for each in (call.node, *call.callers)}
    if flow.shortcuts and not any(flow.ask(_may_invoke_shell, tree)[0] for tree in trees):
        return ()
    found = (handed_over(flow.brief, argv) for argv in call.command.argvs if len(argv) > 1)
    return tuple(Script(call, *each) for each in dict.fromkeys(found) if each)


def _may_invoke_shell(flow: Flow, tree: Tree) -> tuple[bool]:
    return (may_invoke_shell(tree.code),)


def interpolation_in(call: SpawnCall) -> tuple[Hole, Script] | None:
    """The most dangerous of the run-time values in a call's shell text.

    Callers whose finding would stand at the same place give one between them: that of the worst.
    """
    if not call.flow.ask(_worst_in, call):
        return None
    (worst,) = call.flow.ask(_worst_caller, call.siblings[0], call.site)
    return call.flow.ask(_worst_in, call)[0] if worst is call else None


def _worst_caller(flow: Flow, first: SpawnCall, site: Node) -> tuple[SpawnCall]:
    harmed = (each for each in first.siblings if each.site is site and flow.ask(_worst_in, each))
    return (max(harmed, key=lambda each: flow.ask(_worst_in, each)[0][0].rank),)


def _worst_in(flow: Flow, call: SpawnCall) -> tuple[tuple[Hole, Script], ...]:
    scripts = {
        hole: script
        for script in scripts_of(call)
        for hole in script.holes
        # Node's and Python's own shell on Windows has other rules, and no quoting function follows them.
        if hole.danger
        and (script.program or not platform.runs_only_on_windows(call.flow.brief, hole.written))
    }
    hole = max(scripts, key=lambda each: each.rank, default=None)
    return ((hole, scripts[hole]),) if hole and (scripts[hole].program or not is_windows_only(call)) else ()


def is_windows_only(call: SpawnCall) -> bool:
    return platform.is_windows_only(call.flow.brief, call.node, call.command.programs, call.callers)


def uses_shell(call: SpawnCall) -> bool:
    """Also where the shell is on unless a caller that is not in view turns it off."""
    if call.uses_shell or call.api.shell is not Shell.OPTION:
        return call.uses_shell
    option = call.options["shell"]
    values = [each for each in map(unedited, option.values) if each is not ABSENT]
    seen = [each for each in values if not (type(each) is Unknown and each.reason is Reason.CALLER)]
    if not seen or len(seen) == len(values) or any(getattr(each, "value", None) is not True for each in seen):
        return False
    written = [each.value.node for each in option.found if type(each.value) is Pending]
    return not any(True for node in written for _ in conditions_of(node))


def uses_shell_on_windows(call: SpawnCall) -> bool:
    """As with `shell: process.platform === "win32"`."""
    found = call.options["shell"].found
    return bool(found) and all(
        platform.truth_on(call.flow.brief, each.value, platform.WINDOWS) for each in found
    )


def drops_arguments(call: SpawnCall) -> bool:
    """Python: the command is sure to be a list, and may have later items that the first does not ask for."""

    def has_arguments(argv: Values) -> bool:
        if len(argv) == 1:
            return type(argv[0]) is Splat and type(unedited(argv[0].value)) is Many
        return len(argv) > 1 and not any(
            re.search(r"\$\{?[\d@*]", text) for text in sketches(call.flow.brief, argv[0])
        )

    flow = call.flow.brief
    commands = [value for each in call.signatures for value in flow.force(each.command)]
    is_list = all(is_speculative(each) or sequences.is_list(flow, each) for each in commands)
    return is_list and any(map(has_arguments, call.command.argvs))


def unquoted_argument(call: SpawnCall) -> Value | Hole | None:
    """JavaScript: what in the argument list a shell would split or expand."""
    flow, layout = call.flow.brief, _layout(call, Dialect.POSIX)
    arguments = [item for argv in call.command.argvs if not _is_split_line(flow, argv) for item in argv[1:]]
    for item in arguments:
        layout.read(item, START.after("program "))
    if hole := max(
        (each for each in layout.holes if each.sources), key=lambda each: each.worst_origin, default=None
    ):
        return hole
    return next((item for item in arguments if not _is_fit_for_shell(flow, item)), None)


def _is_fit_for_shell(flow: Flow, item: Value) -> bool:
    values = () if type(item) is Splat else flow.force(item)
    return all(is_nothing(each) or re.fullmatch(_FIT_FOR_SHELL, sketch(flow, each)) for each in values)


def _is_split_line(flow: Flow, argv: Values) -> bool:
    """Program and arguments are the words of one command line, which the shell gets back as it was."""
    rest = argv[-1].value if len(argv) == 2 and type(argv[-1]) is Splat else None
    return type(rest) is Many and any(unedited(value) is rest.element for value in flow.force(argv[0]))


def _layout(call: SpawnCall, dialect: Dialect) -> Layout:
    from spawnlint.facts.interpolation import Layout  # most files have no shell text

    return Layout(call.flow.brief, (call.node, *call.callers), dialect)
