"""The solver: answers each question once, breaks cycles, and keeps to the budget."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from spawnlint.dataflow import budget

Answer = TypeVar("Answer")

_MOST_ANSWERS_REDONE = 200


class TooComplex(Exception):
    """Following the file's values would take far longer than its size justifies."""


class Solver:
    """A question is a function of the solver and some hashable arguments, and its answer is a tuple."""

    def __init__(self, steps: int, effort: budget.Effort) -> None:
        self.effort = effort
        self.call_depth = 0  # how many functions the current question has been followed into, or out of
        self._steps_left, self._question_steps_left = steps, 0
        self._answers: dict[Hashable, Any] = {}
        self._provisional: dict[Hashable, Any] = {}  # being worked out, or resting on an answer that is
        self._incomplete = 0  # counts the times that a cycle or a limit has cut an answer short

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self.call_depth > self.effort.free_calls:
            self._question_steps_left -= steps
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
            self._incomplete += 1
            return tuple(provisional[key])
        is_outermost, incomplete = not provisional, self._incomplete
        if is_outermost:
            self._question_steps_left = self.effort.steps
        provisional[key] = ()
        try:
            answer = question(self, *about)
        except BaseException:
            provisional.clear()
            raise
        self.spend(1 + len(answer) // 4)
        if incomplete == self._incomplete or is_outermost:
            self._answers[key] = answer
            del provisional[key]
        else:
            provisional[key] = answer
        if is_outermost and provisional:
            # Asked afresh, these may get fuller answers. Redoing very many would take quadratic time.
            self._answers.update(provisional if len(provisional) > _MOST_ANSWERS_REDONE else ())
            provisional.clear()
        return answer

    def ask_across_call(
        self, question: Callable[..., tuple[Answer, ...]], *about: Hashable
    ) -> tuple[Answer, ...] | None:
        """`ask`, about another function. None where the current question cannot afford that."""
        depth = self.effort.most_calls if self._question_steps_left > 0 else self.effort.free_calls
        if self.call_depth >= depth:
            self._incomplete += self.effort is budget.THOROUGH  # from nearer by, it may get an answer
            return None
        self.call_depth += 1
        try:
            return self.ask(question, *about)
        finally:
            self.call_depth -= 1
