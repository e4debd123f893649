"""Each way in which a word of a command can be spelt."""

from __future__ import annotations

from itertools import islice, product
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import Constant, Many, Splat, Text, Value, is_nothing, unedited
from spawnlint.facts.shells.sketches import HOLE

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow

_MOST_SPELLINGS = 16
_LONGEST = 4000


def spellings(flow: Flow, value: Value) -> tuple[str, ...]:
    """`"npm" + (isWindows ? ".cmd" : "")` gives `npm.cmd` and `npm`. `HOLE` stands for what is unknown."""
    return flow.ask(_spellings, value) or (HOLE,)


def _spellings(flow: Flow, value: Value) -> tuple[str, ...]:
    texts: list[str] = []
    for each in map(unedited, flow.force(value)):
        if type(each) is Text:
            choices = product(*(spellings(flow, part) for part in each.parts))
            texts += (
                text if len(text) < _LONGEST else HOLE
                for text in map("".join, islice(choices, _MOST_SPELLINGS))
            )
        elif type(each) is Splat and type(each.value) is Many:
            texts += spellings(flow, each.value.element)
        else:
            texts.append(str(each.value) if type(each) is Constant and not is_nothing(each) else HOLE)
    return tuple(dict.fromkeys(texts))[:_MOST_SPELLINGS]
