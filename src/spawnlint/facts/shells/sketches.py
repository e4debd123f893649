"""Sketches: the text of a value, with a mark for each part that is only known at run time."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import NUMBER, Constant, Splat, Text, Value, unedited

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow

HOLE = "\ufffc"  # in a sketch, stands for what is only known at run time
_LONGEST_SKETCH = 500  # parts


def sketches(flow: Flow, value: Value) -> list[str]:
    """The text of each possibility, taking one possibility for each of its parts."""
    return [sketch(flow, each) for each in flow.force(value)] if type(value) is not Splat else []


def sketch(flow: Flow, value: Value, most_parts: int = _LONGEST_SKETCH) -> str:
    pieces, pending = [], [value]
    for _ in range(most_parts):
        if not pending:
            break
        value = unedited(next(iter(flow.force(pending.pop())), NUMBER))
        if type(value) is Text:
            pending.extend(reversed(value.parts))
        else:
            pieces.append(str(value.value) if type(value) is Constant else HOLE)
    return "".join(pieces) + HOLE * bool(pending)


def needs_shell(text: str) -> bool:
    """Whether text is more than one program with its arguments."""
    unquoted = re.sub(r"""'[^']*'|"[^"$`]*"|\\.""", "_", text.strip())
    return re.search(r"[|&;<>()$`*?\n]", unquoted) is not None
