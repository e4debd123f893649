"""What a spawn call runs."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow import sequences
from spawnlint.dataflow.values import (
    Splat,
    Text,
    Values,
    is_speculative,
    unedited,
)

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.arguments import Signature

_NEVER_MISSING = (
    *("process.execPath", "process.argv.0", "process.argv0"),
    *("sh", "/bin/sh", "cmd", "cmd.exe", "process.env.comspec", "process.env.ComSpec"),
)


class Command:
    def __init__(self, flow: Flow, signatures: list[Signature]) -> None:
        self._flow, self._signatures = flow, signatures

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
        from spawnlint.facts.shells.sketches import sketches

        texts = (text for argv in self.argvs if argv for text in sketches(self._flow, argv[0]))
        return [words[0] for text in texts if (words := text.split())]

    @property
    def is_never_missing(self) -> bool:
        """The program is this interpreter, or the system's shell."""
        values = [value for argv in self.argvs if argv for value in map(unedited, self._flow.force(argv[0]))]
        return bool(values) and all(
            getattr(value, "path", getattr(value, "value", None)) in _NEVER_MISSING for value in values
        )
