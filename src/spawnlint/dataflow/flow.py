"""The questions that can be asked about one file's values, and which part of the analysis answers each."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.dataflow import budget, exports, expressions, invocations, members, parameters, variables
from spawnlint.dataflow.names import KnownNames
from spawnlint.dataflow.places import Place, Places
from spawnlint.dataflow.solver import Solver
from spawnlint.dataflow.values import OneOf, Pending, Reason, Unknown, Value, Values, distinct

if TYPE_CHECKING:
    from spawnlint.dataflow.values import Frame
    from spawnlint.settings import Settings
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree


class Flow(Solver):
    """`tree` is the file being checked. A node may also be in a file that it imports.

    No answer is shared between two checked files, so the order in which they are checked changes nothing.
    """

    def __init__(
        self,
        tree: Tree,
        settings: Settings,
        imports: exports.Imports,
        effort: budget.Effort = budget.THOROUGH,
        whole: Flow | None = None,
    ) -> None:
        # Without shortcuts every call is asked about, not just the few that spawn.
        super().__init__((1 if settings.shortcuts else 20) * budget.steps_for_file(len(tree.code)), effort)
        self.tree, self.language, self.shortcuts = tree, tree.language, settings.shortcuts
        self.settings, self.imports = settings, imports
        self.is_thorough = whole is None
        self._by_effort: dict[budget.Effort, Flow] = whole._by_effort if whole else {effort: self}
        self.names: KnownNames = whole.names if whole else KnownNames(tree.language.name, settings.wrappers)
        self.places: Places = whole.places if whole else Places(self)

    @cached_property
    def brief(self) -> Flow:
        """Looks into few other functions, for commands."""
        return self._with_effort(budget.BRIEF)

    @cached_property
    def local(self) -> Flow:
        """Looks into no other function, for when that could hardly change the answer."""
        return self._with_effort(budget.LOCAL)

    def _with_effort(self, effort: budget.Effort) -> Flow:
        if effort not in self._by_effort:
            self._by_effort[effort] = Flow(self.tree, self.settings, self.imports, effort, self)
        return self._by_effort[effort]

    def forget(self) -> None:
        """Frees the answers at once. They are in cycles, which only a full collection would find."""
        for flow in self._by_effort.values():
            flow._answers.clear()

    def values(self, node: Node, frame: Frame | None = None) -> Values:
        """What an expression can be, or what a target is given."""
        return self.ask(expressions.evaluate, node, frame)

    def force(self, value: Value) -> Values:
        if type(value) is Pending:
            return self.ask(expressions.evaluate, value.node, value.frame)
        if type(value) is OneOf:
            return distinct(forced for each in value.values for forced in self.force(each))
        return (value,)

    def lookup(self, container: Value, key: str) -> tuple[members.Found, ...]:
        """What a mapping can hold under a key."""
        return self.ask(members.lookup, container, key)

    def member(self, containers: Values, key: str, use: Node) -> Values:
        return members.member(self, containers, key, use)

    def invocations(self, call: Node, frame: Frame | None = None) -> tuple[invocations.Invocation, ...]:
        """What a call can run, and with which arguments."""
        return self.ask(invocations.resolve, call, frame)

    def assigned(self, target: Node, frame: Frame | None) -> Values:
        return self.ask(variables.assigned, target, frame)

    def read(self, place: Place, use: Node, frame: Frame | None = None) -> Values:
        return variables.read(self, place, use, frame)

    def imported(self, specifier: str, importer: Node) -> Value:
        """The module that an import names."""
        return exports.module_named(self, specifier, importer.tree)

    def parameter(self, parameter: Node, frame: Frame | None) -> Values:
        if frame and (frame.is_call or frame.is_probe):  # no callers are searched for
            return parameters.received(self, parameter, frame) or (Unknown(parameter),)
        return self._across_call(parameters.received, parameter, frame) or (Unknown(parameter),)

    def returned(self, function: Node, frame: Frame | None) -> Values:
        return self._across_call(expressions.returned, function, frame)

    def _across_call(self, question: Callable[..., Values], node: Node, frame: Frame | None) -> Values:
        if self.effort is budget.LOCAL:
            return (Unknown(node),)
        values = self.ask_across_call(question, node, frame)
        return (Unknown(node, Reason.LIMIT),) if values is None else values
