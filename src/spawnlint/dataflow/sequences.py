"""The items of lists and of argument lists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from spawnlint.dataflow import budget, mutations
from spawnlint.dataflow.values import (
    ABSENT,
    Edited,
    Items,
    Many,
    OneOf,
    Pending,
    Splat,
    Text,
    Unknown,
    Value,
    Values,
    condensed,
    distinct,
    is_nothing,
    unedited,
    unknown_from,
)
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

_LONGEST, _KEPT = 200, 20  # of a longer list, only the first items keep their places


def expand(flow: Flow, items: Sequence[Value]) -> list[Values]:
    """Each list that `items` can be. A `Splat` is left wherever a run of items cannot be seen.

    `[a, *([b] if x else [])]` gives `(a, b)` and `(a,)`.
    """
    lists: list[Values] = [()]
    for item in items:
        alternatives = (
            flow.ask(_spread_lists, item.value) or ((item,),) if type(item) is Splat else ((item,),)
        )
        if len(lists) > 1 and len(alternatives) > 1 and len(lists) * len(alternatives) > budget.MOST_LISTS:
            alternatives = (_widened(alternatives),)
        lists = [start + each for start in lists for each in alternatives]
        if len(lists) > 1 or type(item) is Splat:
            flow.spend(sum(map(len, lists)) // 50)
            lists = [
                each if len(each) <= _LONGEST else each[:_KEPT] + _widened([each[_KEPT:]]) for each in lists
            ]
    return lists


def _widened(lists: Iterable[Values]) -> Values:
    """Widening: one list of unknown length, with the elements of them all."""
    items = distinct(each for items in lists for each in items)
    elements = distinct(item((each,), 0, None) for each in items)
    flat = (inner for each in elements for inner in (each.values if type(each) is OneOf else (each,)))
    return (Splat(Many(OneOf(condensed(flat)))),)


def _spread_lists(flow: Flow, spread: Value) -> tuple[Values, ...]:
    written: list[Values] = []  # such as the arguments of each caller
    built: list[Values] = []  # these multiply in branches and loops
    for value in flow.force(spread):
        if type(value) is Items:
            lists = expand(flow, value.items)
            (written if len(lists) == 1 or len(value.items) == 1 else built).extend(lists)
        elif type(value) is Text and is_list(flow, value):
            built += expand(flow, [Splat(part) for part in value.parts])
        elif type(value) is Edited:
            added = mutations.edits_before_use(flow, value, None)[0]
            items = [Splat(value.base), *(each for edit in reversed(added) for each in edit.items)]
            (built if added else written).extend(expand(flow, items))
        else:
            written.append(() if is_nothing(value) else (Splat(value),))
    lists = [*written, *(built if len(built) <= budget.MOST_LISTS else [_widened(built)])]
    alike = {
        tuple(unedited(each.value) if type(each) is Splat else each for each in items): items
        for items in lists
    }
    return tuple(alike.values())


def is_list(flow: Flow, value: Value) -> bool:
    return bool(flow.ask(_lists_in, unedited(value)))


def _lists_in(flow: Flow, value: Value) -> Values:
    if type(value) is Text and value.is_sum:
        # A literal among the parts settles it, and spares following the others.
        shapes = [type(part.node.form) for part in value.parts if type(part) is Pending]
        if forms.Literal in shapes or forms.Template in shapes:
            return ()
        parts = (each for part in value.parts for each in flow.force(part))
        return (value,) if forms.Array in shapes or any(is_list(flow, each) for each in parts) else ()
    return (value,) if type(value) in (Items, Many) else ()


def item(items: Values, index: int, use: Node | None) -> Value:
    """`items[index]`, which is unknown at or after a run of unknown length."""
    for each in items[: index + 1] if index >= 0 else items:
        if type(each) is Splat:
            return each.value.element if type(each.value) is Many else unknown_from(each.value, use)
    return items[index] if -len(items) <= index < len(items) else ABSENT


def rest(items: Values, index: int, use: Node) -> Value:
    is_in_view = not any(type(each) is Splat for each in items[:index])
    return Items(use, items[index:]) if is_in_view else Unknown(use)


def elements(flow: Flow, container: Value, use: Node) -> Values:
    def each() -> Iterator[Value]:
        for items in expand(flow, [Splat(container)]):
            for value in items:
                yield item((value,), 0, use)

    return flow.force(OneOf(tuple(each()))) or (Unknown(use),)
