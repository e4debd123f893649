"""One call that starts a child process."""

from __future__ import annotations

from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives, Shell
from spawnlint.dataflow.sequences import is_list
from spawnlint.dataflow.values import Constant, Text, Value, unedited
from spawnlint.facts.arguments import Signature, signatures
from spawnlint.facts.child import Child
from spawnlint.facts.command import Command
from spawnlint.facts.early_output import EarlyOutput, early_outputs
from spawnlint.facts.options import Options
from spawnlint.facts.platform import is_true_off_windows, is_windows_only
from spawnlint.facts.status import StatusExit, status_exits
from spawnlint.facts.watchdog import Watchdog, watchdogs

if TYPE_CHECKING:
    from spawnlint.catalog.records import Api
    from spawnlint.dataflow.invocations import Invocation
    from spawnlint.dataflow.solver import Flow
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
        self.is_wrapped = all("helper" in invocation.wrappers for invocation in invocations)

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
            return option.is_always_on or all(
                is_true_off_windows(self.flow, value) for value in option.values
            )
        if self.api.shell is Shell.IF_LINE:
            commands = (value for each in self.signatures for value in self.flow.force(each.command))
            return all(_is_line(self.flow, value) for value in commands)
        return self.api.shell is Shell.ALWAYS

    @cached_property
    def command(self) -> Command:
        return Command(self.flow.brief, self.signatures)

    @property
    def _gives_own_result(self) -> bool:
        is_indirect = any(each.is_deferred or "promisify" in each.wrappers for each in self.invocations)
        return not (is_indirect or self.is_configured)

    @cached_property
    def child(self) -> Child | None:
        """What the file does with the handle, if the call gives one."""
        has_handle = (
            self.api.gives in (Gives.PROCESS, Gives.ASYNCIO, Gives.BUFFERED) and self._gives_own_result
        )
        return Child(self.flow, self.node, self.api.gives is Gives.ASYNCIO) if has_handle else None

    @property
    def own_child(self) -> Child | None:
        """`child`, unless the handle escapes and is someone else's to manage."""
        return self.child if self.child and not self.child.escapes else None

    @property
    def writes_input_itself(self) -> bool:
        """A wrapper that passes its options on whole, and also writes their `input` to the child's stdin."""
        written = (
            [use.site for use in self.child.uses if use.member.startswith("stdin")] if self.child else []
        )
        set_at = self.options["input"].set_at
        is_own_key = set_at and self.region.contains(set_at)
        return not is_own_key and any(self.flow.tree.find("input", site) for site in written)

    @property
    def watchdogs(self) -> list[Watchdog]:
        return watchdogs(self.flow, self.own_child) if self.own_child else []

    @property
    def early_outputs(self) -> list[EarlyOutput]:
        return list(early_outputs(self.flow, self.child)) if self.child else []

    @cached_property
    def status_exits(self) -> list[StatusExit]:
        """Where the child's status, as it came, becomes that of this process."""
        return status_exits(self.flow, self.node, self.api, self.child) if self._gives_own_result else []

    @cached_property
    def is_windows_only(self) -> bool:
        return is_windows_only(self.flow, self.node, self.command.programs, self.callers)


def _is_line(flow: Flow, command: Value) -> bool:
    return type(unedited(command)) in (Constant, Text) and not is_list(flow, command)
