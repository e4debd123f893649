"""Reading the text that goes to a shell."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.analysis import sequences
from spawnlint.analysis.values import (
    NUMBER,
    Constant,
    External,
    Pending,
    Splat,
    Text,
    Unknown,
    Value,
    unedited,
)
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.analysis.flow import Flow
    from spawnlint.model import Span
    from spawnlint.syntax.forms import Node

HOLE = "\ufffc"  # in a sketch, stands for what is only known at run time
_LONGEST_SKETCH = 500  # parts
_OUTSIDE_INPUT = ("sys.argv", "os.environ", "process.argv", "process.env")
_QUOTED_OR_ESCAPED = r"""(?s)'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\d*[<>]&|&>|>\|"""
_SHELL_BUILTIN = r"\s*(?:(?:cd|export|ulimit|umask|set|unset|trap)\b|#|\w+=\S*\s*$|$)"


def sketches(flow: Flow, value: Value) -> list[str]:
    """The text of each possibility, taking one possibility for each of its parts."""
    return [_sketch(flow, each) for each in flow.force(value)] if type(value) is not Splat else []


def _sketch(flow: Flow, value: Value) -> str:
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
    bare = re.sub(_QUOTED_OR_ESCAPED, "_", text)
    if re.search(r"(?<!\|)\|(?!\|)|(?<!&)&(?!&)|\$\(|`", bare):
        return True
    *earlier, last = [part for part in re.split(r"&&|\|\||[;\n]", bare) if part.strip()] or [""]
    # After builtins alone, `exec` makes the shell become the one program that there is.
    is_replaced = last.split()[:1] == ["exec"] and all(re.match(_SHELL_BUILTIN, part) for part in earlier)
    return bool(earlier) and not is_replaced


def interpolation_in(flow: Flow, text: Value, call: Node) -> Span | None:
    """The first run-time value that is joined to other text. A whole command from elsewhere is not."""
    seen: set[tuple[Value, bool]] = set()
    pending: list[tuple[Value, bool, Node]] = [(text, False, call)]
    while pending:
        item, is_joined, written = pending.pop()
        written = item.node if type(item) is Pending else written
        for value in map(unedited, flow.force(item)):
            if (value, is_joined) in seen:
                continue
            seen.add((value, is_joined))
            flow.spend(1)
            if type(value) is Text and not _is_arithmetic(flow, value):
                parts = [part for part in value.parts if not (type(part) is Constant and part.value == "")]
                pending += [(part, is_joined or len(parts) > 1, written) for part in reversed(parts)]
            elif is_joined and sequences.is_list(flow, value):
                pending += [(each, True, written) for each in sequences.elements(flow, value, written)]
            elif is_joined and _is_from_outside(value):
                return written.span
    return None


def _is_arithmetic(flow: Flow, text: Text) -> bool:
    if not text.is_sum:
        return False
    literals = [part.node.form for part in text.parts if type(part) is Pending]
    kinds = {type(form.value) if isinstance(form, forms.Literal) else type(form) for form in literals}
    return bool(kinds & {int, float}) and not kinds & {str, forms.Template}


def _is_from_outside(value: Value) -> bool:
    if type(value) is External:
        # Another module's constant cannot be seen, and is no reason for alarm.
        return value.call is not None or value.path.startswith(_OUTSIDE_INPUT)
    return type(value) is Unknown and not value.is_moot
