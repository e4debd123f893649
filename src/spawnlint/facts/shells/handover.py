"""Finding the shell text in an argument list, such as that of `sudo sh -c` or `ssh`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.shells import (
    LAUNCHERS,
    SHELL_PROGRAMS,
    SHELL_VARIABLES,
    Dialect,
    ShellProgram,
)
from spawnlint.dataflow.values import (
    Constant,
    External,
    Pending,
    Splat,
    Text,
    Value,
    Values,
    unedited,
)
from spawnlint.facts.shells.sketches import HOLE, sketch
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow

_PARTS_OF_A_WORD = 8
_LATEST_PROGRAM = 40  # how far into an argument list a shell is looked for


def handed_over(flow: Flow, argvs: list[Values]) -> list[tuple[Value, ShellProgram]]:
    """The texts that argument lists give to a shell, perhaps behind `sudo`, `docker exec` or their kin."""
    argvs = [argv for argv in argvs if len(argv) > 1]
    # The lists of one call share most of their items, so each item is looked at once.
    programs = dict.fromkeys(argv[0] for argv in argvs)
    later = dict.fromkeys(item for argv in argvs for item in argv[1:-1][:_LATEST_PROGRAM])
    shells = {
        item
        for items, effort in ((programs, flow), (later, flow.local))
        for item in items
        if not SHELL_PROGRAMS.keys().isdisjoint(effort.ask(_program_names, item))
    }
    found = (_handed_over(flow, argv) for argv in argvs if not shells.isdisjoint(argv))
    return [each for each in dict.fromkeys(found) if each]


def _handed_over(flow: Flow, argv: Values) -> tuple[Value, ShellProgram] | None:
    names = [flow.ask(_program_names, argv[0])]
    is_launcher = not names[0] or not LAUNCHERS.isdisjoint(names[0])
    names += [flow.local.ask(_program_names, item) for item in argv[1:-1][:_LATEST_PROGRAM]]
    for index, possible in enumerate(names):
        for program in (SHELL_PROGRAMS[name] for name in possible if name in SHELL_PROGRAMS):
            # `grep sh -c` starts no shell, but `tool exec box sh -c` does, whatever the tool.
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
