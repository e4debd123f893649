"""Reading the text that goes to a shell."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import (
    NUMBER,
    Constant,
    Splat,
    Text,
    Value,
    unedited,
)

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow

HOLE = "\ufffc"  # in a sketch, stands for what is only known at run time
_LONGEST_SKETCH = 500  # parts
_QUOTED_OR_ESCAPED = r"""(?s)'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\d*[<>]&|&>|>\||(?<!\S)#[^\n]*"""
_SHELL_BUILTIN = r"\s*(?:(?:cd|export|ulimit|umask|set|unset|trap)\b|#|\w+=\S*\s*$|$)"


def sketches(flow: Flow, value: Value) -> list[str]:
    """The text of each possibility, taking one possibility for each of its parts."""
    return [sketch(flow, each) for each in flow.force(value)] if type(value) is not Splat else []


def sketch(flow: Flow, value: Value) -> str:
    pieces, pending = [], [value]
    for _ in range(_LONGEST_SKETCH):
        if not pending:
            break
        value = unedited(next(iter(flow.force(pending.pop())), NUMBER))
        if type(value) is Text:
            pending.extend(reversed(value.parts))
        else:
            pieces.append(str(value.value) if type(value) is Constant else HOLE)
    return "".join(pieces)


def has_several_parts(text: str) -> bool:
    bare = re.sub(_QUOTED_OR_ESCAPED, lambda match: "" if match[0][0] == "#" else "_", text)
    if re.search(r"(?<!\|)\|(?!\|)|(?<!&)&(?!&)|\$\(|`", bare):
        return True
    *earlier, last = [part for part in re.split(r"&&|\|\||[;\n]", bare) if part.strip()] or [""]
    # After builtins alone, `exec` makes the shell become the one program that there is.
    is_replaced = last.split()[:1] == ["exec"] and all(re.match(_SHELL_BUILTIN, part) for part in earlier)
    return bool(earlier) and not is_replaced
