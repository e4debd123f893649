"""The shell text that a spawn runs, and what is wrong with it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.catalog.origins import Origin
from spawnlint.catalog.records import Shell
from spawnlint.catalog.shells import (
    LAUNCHERS,
    SHELL_PROGRAMS,
    SHELL_VARIABLES,
    Dialect,
    ShellProgram,
    may_invoke_shell,
)
from spawnlint.dataflow.values import (
    ABSENT,
    Constant,
    External,
    Many,
    Pending,
    Reason,
    Splat,
    Text,
    Unknown,
    Value,
    Values,
    is_nothing,
    unedited,
)
from spawnlint.facts import platform
from spawnlint.facts.interpolation import Hole, Layout, Role, most_dangerous
from spawnlint.facts.shell_text import HOLE, START, has_lasting_parts, sketch, sketches
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.tree import Tree

# One word, an operator that is meant for the shell, or what is already in quotes.
_FIT_FOR_SHELL = rf"""[\w@%+=:,./^~\\{HOLE}-]+|[|&<>12]+|(?:[\w=-]|"[^"]*"|'[^']*')+"""
_PARTS_OF_A_WORD = 8
_LATEST_PROGRAM = 40  # how far into an argument list a shell is looked for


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
        return any(
            source.origin is not Origin.OWN_PATH
            for hole in self.holes
            if hole.role is Role.COMMAND
            for source in hole.sources
            if not source.is_like_known_callers
        )


def scripts_of(call: SpawnCall) -> tuple[Script, ...]:
    return call.flow.ask(_scripts, call)


def _scripts(flow: Flow, call: SpawnCall) -> tuple[Script, ...]:
    if uses_shell(call):
        firsts = dict.fromkeys(argv[0] for argv in call.command.argvs if argv)
        return tuple(Script(call, text) for text in firsts if type(text) is not Splat)
    trees = {each.tree for each in (call.node, *call.callers)}
    if flow.shortcuts and not any(flow.ask(_may_invoke_shell, tree)[0] for tree in trees):
        return ()
    found = (_handed_over(flow.brief, argv) for argv in call.command.argvs if len(argv) > 1)
    return tuple(Script(call, *each) for each in dict.fromkeys(found) if each)


def _may_invoke_shell(flow: Flow, tree: Tree) -> tuple[bool]:
    return (may_invoke_shell(tree.code),)


def interpolation_in(call: SpawnCall) -> tuple[Hole, Script] | None:
    """The most dangerous of the run-time values in a call's shell text."""
    scripts = {
        hole: script
        for script in scripts_of(call)
        for hole in script.holes
        # Node's and Python's own shell on Windows has other rules, and no quoting function follows them.
        if hole.danger
        and (script.program or not platform.runs_only_on_windows(call.flow.brief, hole.written))
    }
    hole = most_dangerous(list(scripts))
    return (hole, scripts[hole]) if hole and (scripts[hole].program or not is_windows_only(call)) else None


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
    """Python: the command is sure to be a list whose later items the first does not ask for."""

    def has_arguments(argv: Values) -> bool:
        if len(argv) == 1:
            return type(argv[0]) is Splat and type(unedited(argv[0].value)) is Many
        return len(argv) > 1 and not any(
            re.search(r"\$\{?[\d@*]", text) for text in sketches(call.flow.brief, argv[0])
        )

    return bool(call.command.argvs) and all(map(has_arguments, call.command.argvs))


def unquoted_argument(call: SpawnCall) -> Value | Hole | None:
    """JavaScript: what in the argument list a shell would split or expand."""
    flow, layout = call.flow.brief, _layout(call, Dialect.POSIX)
    arguments = [item for argv in call.command.argvs if not _is_split_line(flow, argv) for item in argv[1:]]
    for item in arguments:
        layout.read(item, START.after("program "))
    if hole := max((each for each in layout.holes if each.sources), key=Hole.worst_origin, default=None):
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
    return Layout(call.flow.brief, (call.node, *call.callers), dialect)


def _handed_over(flow: Flow, argv: Values) -> tuple[Value, ShellProgram] | None:
    """The text that an argument list gives to a shell, perhaps behind `sudo`, `docker exec` or their kin."""
    names = [flow.ask(_program_names, argv[0])]
    is_launcher = not names[0] or not LAUNCHERS.isdisjoint(names[0])
    names += [flow.local.ask(_program_names, item) for item in argv[1:-1][:_LATEST_PROGRAM]]
    for index, possible in enumerate(names):
        for program in (SHELL_PROGRAMS[name] for name in possible if name in SHELL_PROGRAMS):
            # Far enough on, a shell and its flag speak for themselves. `grep sh -c` is no shell.
            if not index or is_launcher or (program.flag and index > 1):
                if text := _text_for(flow, program, argv[index + 1 :]):
                    return text, program
    return None


def _program_names(flow: Flow, item: Value) -> tuple[str, ...]:
    return tuple(re.sub(r"(?i)^.*[/\\]|\.exe$", "", name) for name in _words(flow, item) if name != HOLE)


def _all_words(flow: Flow, item: Value) -> tuple[str, ...]:
    return tuple(_words(flow, item))


def _words(flow: Flow, item: Value) -> Iterator[str]:
    for value in () if type(item) is Splat else map(unedited, flow.force(item)):
        if type(value) is not External:
            yield sketch(flow.local, value, _PARTS_OF_A_WORD)
        elif value.call and isinstance(call := value.call.form, forms.Call) and call.arguments:
            if value.path.endswith(("which()", "which.sync()", "getenv()")):
                yield SHELL_VARIABLES.get(word := sketch(flow.local, Pending(call.arguments[0], None)), word)
        else:
            yield SHELL_VARIABLES.get(value.path.rpartition(".")[2], HOLE)


def _text_for(flow: Flow, program: ShellProgram, arguments: Values) -> Value | None:
    operands, is_value = program.operands, False
    for index, item in enumerate(arguments):
        words = flow.local.ask(_all_words, item)

        def is_like(pattern: str | None, words: tuple[str, ...] = words) -> bool:
            return bool(pattern) and any(re.fullmatch(pattern or "", word) for word in words)

        if is_value or (type(item) is Splat and (operands or program.flag)):
            is_value = False
        elif is_like(program.inert):
            return None
        elif is_like(program.flag):
            texts = [
                each for each in arguments[index + 1 :][:2] if flow.local.ask(_all_words, each) != ("--",)
            ]
            return texts[0] if texts and type(texts[0]) is not Splat else None
        elif is_like(r"[-+].*" if program.dialect is not Dialect.CMD else r"/\w\b.*"):
            is_value = is_like(program.valued)
        elif not program.flag and (not operands or is_like(r"(?s).* .*")):
            return Text([part for each in arguments[index:] for part in (Constant(" "), each)][1:])
        elif (operands := operands - 1) < 0:
            return None
    return None
