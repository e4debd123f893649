"""The analysis of one file: every question goes through here, and is answered once."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from spawnlint.dataflow import expressions, invocations, members, parameters, variables
from spawnlint.dataflow.names import KnownNames
from spawnlint.dataflow.places import Place, Places
from spawnlint.dataflow.values import OneOf, Pending, Unknown, Value, Values, distinct

if TYPE_CHECKING:
    from spawnlint.dataflow.values import Frame
    from spawnlint.settings import Settings
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

Answer = TypeVar("Answer")

_MOST_ANSWERS_REDONE = 200


class Effort:
    """In a bundle everything calls everything, so values are followed only so far. Beyond, they are unknown.

    A value is always followed through `near` functions, and through up to `far` while `far_steps` last for
    that question. Past the first, a function that is named more than `mentions` times is not searched for.
    """

    def __init__(self, near: int, far: int, far_steps: int, mentions: int) -> None:
        self.near, self.far, self.far_steps, self.mentions = near, far, far_steps, mentions


THOROUGH = Effort(near=2, far=12, far_steps=1000, mentions=1000)  # for callees and options
BRIEF = Effort(near=1, far=3, far_steps=60, mentions=30)  # for commands
LOCAL = Effort(near=0, far=0, far_steps=0, mentions=0)
_FAR_QUESTIONS_PER_FILE = 10


class TooComplex(Exception):
    """Following the file's values would take far longer than its size justifies."""


class Flow:
    def __init__(
        self, tree: Tree, settings: Settings, effort: Effort = THOROUGH, twin: Flow | None = None
    ) -> None:
        self.tree, self.language, self.shortcuts = tree, tree.language, settings.shortcuts
        self.settings, self._effort = settings, effort
        self.names: KnownNames = twin.names if twin else KnownNames(tree, settings.wrappers)
        self.places: Places = twin.places if twin else Places(self)
        # Without shortcuts every call is asked about, not just the few that spawn.
        scale = 1 if settings.shortcuts else 20
        self._steps_left = scale * (200_000 + 3 * len(tree.code))
        self._far_steps_left = scale * _FAR_QUESTIONS_PER_FILE * effort.far_steps
        self._far_steps_floor = 0
        self._answers: dict[Hashable, Any] = {}
        self._provisional: dict[Hashable, Any] = {}
        self._cycles = 0
        self._calls_crossed = 0

    @cached_property
    def brief(self) -> Flow:
        return Flow(self.tree, self.settings, BRIEF, self)

    @cached_property
    def local(self) -> Flow:
        """Looks into no other function, for when that could hardly change the answer."""
        return Flow(self.tree, self.settings, LOCAL, self)

    @property
    def is_thorough(self) -> bool:
        return self._effort is THOROUGH

    def out_of_reach(self, node: Node) -> Unknown:
        """Hidden options are worth a word. A command that we did not follow is no reason for alarm."""
        return Unknown(node, is_speculative=self._effort is BRIEF)

    def can_afford_search(self, mentions: int) -> bool:
        return self._calls_crossed <= 1 or mentions <= self._effort.mentions

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._calls_crossed > self._effort.near:
            self._far_steps_left -= steps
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
        is_outermost, cycles = not provisional, self._cycles
        if is_outermost:
            self._far_steps_floor = max(self._far_steps_left - self._effort.far_steps, 0)
        provisional[key] = ()
        try:
            answer = question(self, *about)
        except BaseException:
            provisional.clear()
            raise
        self.spend(1 + len(answer) // 4)
        if cycles == self._cycles or is_outermost:
            self._answers[key] = answer
            del provisional[key]
        else:
            provisional[key] = answer
        if is_outermost and provisional:
            # Answers from inside a cycle lack what was still being worked out. A few are worth redoing.
            self._answers.update(provisional if len(provisional) > _MOST_ANSWERS_REDONE else ())
            provisional.clear()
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

    def read(self, place: Place, use: Node) -> Values:
        return variables.read(self, place, use, None)

    def parameter(self, parameter: Node, frame: Frame | None) -> Values:
        if frame:  # one known call: nothing is searched for
            return parameters.received(self, parameter, frame) or (Unknown(parameter),)
        return self._across_call(parameters.received, parameter, frame) or (Unknown(parameter),)

    def returned(self, function: Node, frame: Frame | None) -> Values:
        return self._across_call(expressions.returned, function, frame)

    def _across_call(self, question: Callable[..., Values], node: Node, frame: Frame | None) -> Values:
        effort = self._effort
        if self._calls_crossed >= (
            effort.far if self._far_steps_left > self._far_steps_floor else effort.near
        ):
            self._cycles += self.is_thorough  # from nearer by, the same question may get a better answer
            return (self.out_of_reach(node),)
        self._calls_crossed += 1
        try:
            return self.ask(question, node, frame)
        finally:
            self._calls_crossed -= 1
