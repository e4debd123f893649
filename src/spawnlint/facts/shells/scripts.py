"""The shell text that a spawn runs. Every spawn is asked, so what reads the text is imported late."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Shell
from spawnlint.catalog.shells import Dialect, ShellProgram, may_invoke_shell
from spawnlint.dataflow.values import ABSENT, Constant, Pending, Reason, Splat, Unknown, Value, unedited
from spawnlint.syntax.control import conditions_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.shells.interpolation import Hole
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.tree import Tree


class Script:
    """Shell text. `program` is the one in the argument list that is given it, if there is one."""

    def __init__(self, call: SpawnCall, text: Value, program: ShellProgram | None = None) -> None:
        self.text, self.program, self._call = text, program, call
        self.dialect = program.dialect if program else Dialect.POSIX

    @cached_property
    def holes(self) -> list[Hole]:
        if type(self.text) is Constant:
            return []
        from spawnlint.facts.shells.interpolation import HoleFinder

        return HoleFinder(self._call, self.dialect).read(self.text)


def scripts_of(call: SpawnCall) -> tuple[Script, ...]:
    return call.flow.ask(_scripts, call)


def _scripts(flow: Flow, call: SpawnCall) -> tuple[Script, ...]:
    if uses_shell(call):
        firsts = dict.fromkeys(argv[0] for argv in call.command.argvs if argv)
        return tuple(Script(call, text) for text in firsts if type(text) is not Splat)
    trees = {each.tree for each in (call.node, *call.callers)}
    if flow.shortcuts and not any(flow.ask(_may_invoke_shell, tree)[0] for tree in trees):
        return ()
    from spawnlint.facts.shells.handover import handed_over

    return tuple(Script(call, *each) for each in handed_over(flow.brief, call.command.argvs))


def _may_invoke_shell(flow: Flow, tree: Tree) -> tuple[bool]:
    return (may_invoke_shell(tree.code),)


def is_windows_only(call: SpawnCall) -> bool:
    from spawnlint.facts import platform

    return platform.is_windows_only(call.flow.brief, call.node, call.command.programs, call.callers)


def uses_shell(call: SpawnCall) -> bool:
    """As `call.uses_shell`, and also where only a caller that is not in view could turn it off."""
    if call.uses_shell or call.api.shell is not Shell.OPTION:
        return call.uses_shell
    option = call.options["shell"]
    values = [each for each in map(unedited, option.values) if each is not ABSENT]
    seen = [each for each in values if not (type(each) is Unknown and each.reason is Reason.CALLER)]
    if not seen or len(seen) == len(values) or any(getattr(each, "value", None) is not True for each in seen):
        return False
    written = [each.value.node for each in option.found if type(each.value) is Pending]
    return not any(True for node in written for _ in conditions_of(node))
