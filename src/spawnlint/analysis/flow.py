"""The analysis of one file: every question goes through here, and is answered once."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from spawnlint.analysis import expressions, invocations, members, parameters, variables
from spawnlint.analysis.names import KnownNames
from spawnlint.analysis.places import Place, Places
from spawnlint.analysis.values import OneOf, Pending, Unknown, Value, Values, distinct

if TYPE_CHECKING:
    from spawnlint.analysis.values import Frame
    from spawnlint.model import Settings
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

Answer = TypeVar("Answer")


class TooComplex(Exception):
    """Following the file's values would take far longer than its size justifies."""


class Flow:
    def __init__(self, tree: Tree, settings: Settings) -> None:
        self.tree, self.language, self.shortcuts = tree, tree.language, settings.shortcuts
        self.names = KnownNames(tree, settings.wrappers)
        self.places = Places(self)
        self._steps_left = (200_000 + 3 * len(tree.code)) * (1 if settings.shortcuts else 100)
        self._answers: dict[Hashable, Any] = {}
        self._provisional: dict[Hashable, Any] = {}
        self._cycles = 0

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooComplex

    def ask(self, question: Callable[..., tuple[Answer, ...]], *about: Hashable) -> tuple[Answer, ...]:
        """`question(self, *about)`, remembered. A question that depends on itself adds nothing."""
        key = (question, *about)
        answer: tuple[Answer, ...] | None = self._answers.get(key)
        if answer is not None:
            return answer
        provisional = self._provisional
        if key in provisional:
            self._cycles += 1
            return tuple(provisional[key])
        self.spend(1)
        is_outermost, cycles = not provisional, self._cycles
        provisional[key] = ()
        try:
            answer = provisional[key] = question(self, *about)
        finally:
            # An answer from inside a cycle lacks what was still being worked out, so it is not kept.
            if is_outermost:
                provisional.clear()
        if is_outermost or cycles == self._cycles:
            self._answers[key] = answer
        return answer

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

    def invocations(self, call: Node, frame: Frame | None = None) -> tuple[invocations.Invocation, ...]:
        """What a call can run, and with which arguments."""
        return self.ask(invocations.resolve, call, frame)

    def assigned(self, target: Node, frame: Frame | None) -> Values:
        return self.ask(variables.assigned, target, frame)

    def parameter(self, parameter: Node, frame: Frame | None) -> Values:
        return parameters.received(self, parameter, frame) or (Unknown(parameter),)

    def read(self, place: Place, use: Node) -> Values:
        return variables.read(self, place, use, None)

    def returned(self, function: Node, frame: Frame | None) -> Values:
        return self.ask(expressions.returned, function, frame)
