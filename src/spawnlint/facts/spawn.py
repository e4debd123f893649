"""One call that starts a child process."""

from __future__ import annotations

from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Shell
from spawnlint.dataflow.sequences import is_list
from spawnlint.dataflow.values import Constant, Layer, Text, Value, unedited
from spawnlint.facts.arguments import Signature, signatures
from spawnlint.facts.command import Command
from spawnlint.facts.options import Options

if TYPE_CHECKING:
    from spawnlint.catalog.records import Api
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.invocations import Invocation
    from spawnlint.dataflow.values import Frame
    from spawnlint.source.text import Region
    from spawnlint.syntax.forms import Node


class SpawnCall:
    """One real spawn, as one caller reaches it. `node` and `callers` may be in imported files."""

    def __init__(
        self,
        flow: Flow,
        node: Node,
        api: Api,
        is_configured: bool,
        invocations: list[Invocation],
        frame: Frame | None,
        callers: tuple[Node, ...],
    ) -> None:
        self.flow, self.node, self.invocations, self.api = flow, node, invocations, api
        self.frame = frame  # in which to evaluate what stands beside `node`
        self.callers = callers  # the calls of wrappers that lead here, innermost first
        self.siblings = [self]  # the same spawn for each of its callers
        self.language = flow.language.name
        self.region = node.region
        self.is_configured = is_configured  # a function of the project, named in `wrappers`
        self.is_wrapped = all(Layer.HELPER in invocation.wrappers for invocation in invocations)

    @property
    def name(self) -> str:
        """The API, as its users know it."""
        module, _, name = self.api.path.partition(".")
        return name if module in ("child_process", "execa") else self.api.path

    @property
    def head(self) -> Region:
        """The call up to the end of the function's name."""
        return self.node.region_to(self.invocations[0].function)

    @cached_property
    def site(self) -> Node:
        """The last call on the way here that is in the checked file."""
        inwards = [*reversed(self.callers), self.node]
        return list(takewhile(lambda call: call.tree is self.flow.tree, inwards))[-1]

    @property
    def site_head(self) -> Region:
        return (
            self.head
            if self.site is self.node
            else self.site.region_to(getattr(self.site.form, "callee", self.site))
        )

    @cached_property
    def signatures(self) -> list[Signature]:
        return [
            signature
            for invocation in self.invocations
            for signature in signatures(
                self.flow, self.api, invocation.arguments, self.node, self.is_configured
            )
        ]

    @cached_property
    def options(self) -> Options:
        return Options(self.flow, self.api, [signature.options for signature in self.signatures], self.node)

    @cached_property
    def uses_shell(self) -> bool:
        """Whether the command is sure to go to a shell, on POSIX at least."""
        if self.api.shell is Shell.OPTION:
            option = self.options["shell"]
            if option.is_always_on or option.is_never_set:
                return option.is_always_on
            from spawnlint.facts.platform import is_true_off_windows

            return all(is_true_off_windows(self.flow, value) for value in option.values)
        if self.api.shell is Shell.IF_LINE:
            commands = (value for each in self.signatures for value in self.flow.force(each.command))
            return all(_is_line(self.flow, value) for value in commands)
        return self.api.shell is Shell.ALWAYS

    @cached_property
    def command(self) -> Command:
        return Command(self.flow.brief, self.signatures)


def _is_line(flow: Flow, command: Value) -> bool:
    return type(unedited(command)) in (Constant, Text) and not is_list(flow, command)
