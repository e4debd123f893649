"""What a spawn call runs, and how that text was built."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from spawnlint.catalog.shells import may_invoke_shell
from spawnlint.dataflow import sequences
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import (
    ABSENT,
    NUMBER,
    QUOTED,
    Constant,
    Many,
    Splat,
    Text,
    Value,
    Values,
    is_nothing,
    is_speculative,
    unedited,
)
from spawnlint.facts.interpolation import interpolation_in
from spawnlint.facts.shell_text import has_several_parts, sketches

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.arguments import Signature
    from spawnlint.source.text import Region
    from spawnlint.syntax.forms import Node

_SHELL = r"(?:.*[/\\])?(?:(?:ba|da|z|k|a)?sh)(?:\.exe)?"
_LATEST_SHELL = 8
_COMMAND_FLAG = r"-[a-zA-Z]*c[a-zA-Z]*"
_PLAIN_WORD = r"[\w@%+=:,./^~-]+"
_NEVER_MISSING = (
    *("process.execPath", "process.argv.0", "process.argv0"),
    *("sh", "/bin/sh", "cmd", "cmd.exe", "process.env.comspec", "process.env.ComSpec"),
)


class Command:
    def __init__(self, flow: Flow, signatures: list[Signature], uses_shell: bool, call: Node) -> None:
        self._flow, self._signatures, self._uses_shell, self._call = flow, signatures, uses_shell, call

    @cached_property
    def argvs(self) -> list[Values]:
        """Each list of program and arguments that it can be. A command line is a list of one."""
        flow, argvs = self._flow, []
        for signature in self._signatures:
            for value in flow.force(signature.command):
                if not is_speculative(value):
                    is_python = flow.language.name == "python"
                    is_list = (is_python or type(unedited(value)) is not Text) and sequences.is_list(
                        flow, value
                    )
                    if is_list and not is_python:
                        continue  # meant for another call, by a function that takes either
                    first = Splat(value) if is_list else value
                    argvs += sequences.expand(flow, [first, Splat(signature.argument_list)])
        return argvs

    @property
    def programs(self) -> list[str]:
        """The first word of each command line, as far as it is constant."""
        texts = (text for argv in self.argvs if argv for text in sketches(self._flow, argv[0]))
        return [words[0] for text in texts if (words := text.split())]

    @property
    def is_never_missing(self) -> bool:
        """The program is this interpreter, or the system's shell."""
        values = [value for argv in self.argvs if argv for value in map(unedited, self._flow.force(argv[0]))]
        return bool(values) and all(
            getattr(value, "path", getattr(value, "value", None)) in _NEVER_MISSING for value in values
        )

    @cached_property
    def _shell_texts(self) -> list[Value]:
        if self._uses_shell:
            return [argv[0] for argv in self.argvs if argv and type(argv[0]) is not Splat]
        if self._flow.shortcuts and not self._flow.ask(_may_invoke_shell)[0]:
            return []
        return [text for argv in self.argvs for text in self._after_command_flag(argv)]

    def _after_command_flag(self, argv: Values) -> list[Value]:
        def is_word(item: Value, pattern: str) -> bool:
            words = type(item) is not Splat and constants(self._flow.local, item)
            return bool(words) and all(re.fullmatch(pattern, str(word)) for word in words or ())

        # The shell may come after `sudo`, `env` and their kin, and have options of its own.
        for start in range(min(len(argv) - 2, _LATEST_SHELL)):
            if is_word(argv[start], _SHELL):
                for flag, text in pairwise(argv[start + 1 :]):
                    if is_word(flag, _COMMAND_FLAG):
                        return [] if type(text) is Splat else [text]
                    if not is_word(flag, r"[-+].*|pipefail|errexit"):
                        break
        return []

    @property
    def interpolation(self) -> Region | None:
        """Where an unquoted run-time value is built into shell text."""
        return next(
            filter(None, (interpolation_in(self._flow, text, self._call) for text in self._shell_texts)), None
        )

    @property
    def has_several_parts(self) -> bool:
        """Whether the shell visibly runs more than one command."""
        return any(
            has_several_parts(text) for value in self._shell_texts for text in sketches(self._flow, value)
        )

    @property
    def is_list_with_arguments(self) -> bool:
        """Python: it is sure to be a list whose later items the first does not ask for."""

        def has_arguments(argv: Values) -> bool:
            if len(argv) == 1:
                return type(argv[0]) is Splat and type(unedited(argv[0].value)) is Many
            return len(argv) > 1 and not any(
                re.search(r"\$\{?[\d@*]", text) for text in sketches(self._flow, argv[0])
            )

        return bool(self.argvs) and all(map(has_arguments, self.argvs))

    @property
    def has_unquoted_arguments(self) -> bool:
        """JavaScript: a shell would split or expand something in the argument list."""
        return any(
            not self._is_plain(item)
            for argv in self.argvs
            if not self._is_split_line(argv)
            for item in argv[1:]
        )

    def _is_split_line(self, argv: Values) -> bool:
        """Program and arguments are the words of one command line, which the shell gets back as it was."""
        rest = argv[-1].value if len(argv) == 2 and type(argv[-1]) is Splat else None
        return type(rest) is Many and any(
            unedited(value) is rest.element for value in self._flow.force(argv[0])
        )

    def _is_plain(self, item: Value, depth: int = 0) -> bool:
        if type(item) is Splat:
            listed = item.value
            return is_speculative(listed) or (type(listed) is Many and self._is_plain(listed.element, depth))
        for value in map(unedited, self._flow.force(item)):
            if type(value) is Text:
                parts = [part for part in value.parts if not (type(part) is Constant and part.value == "")]
                is_plain = depth < 3 and all(self._is_plain(part, depth + 1) for part in parts)
            elif type(value) is Constant:
                is_plain = is_nothing(value) or re.fullmatch(_PLAIN_WORD, str(value.value)) is not None
            else:
                is_plain = value in (NUMBER, QUOTED, ABSENT) or is_speculative(value)
            if not is_plain:
                return False
        return True


def _may_invoke_shell(flow: Flow) -> tuple[bool]:
    return (may_invoke_shell(flow.tree.code),)
