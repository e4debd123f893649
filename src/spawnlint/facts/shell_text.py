"""Reading the text that goes to a shell."""

from __future__ import annotations

import re
from collections.abc import Iterator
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
    Values,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of, last_name

if TYPE_CHECKING:
    from spawnlint.analysis.flow import Flow
    from spawnlint.model import Span
    from spawnlint.syntax.forms import Node

HOLE = "\ufffc"  # in a sketch, stands for what is only known at run time
_LONGEST_SKETCH = 500  # parts
_OUTSIDE_INPUT = ("sys.argv", "os.environ", "process.argv", "process.env")
_QUOTED_OR_ESCAPED = r"""(?s)'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\d*[<>]&|&>|>\||(?<!\S)#[^\n]*"""
_COMMAND_NAME = r"(?i)(?:cmd|commands?|exec|install|script)\b"
_COMMAND_PART_NAME = r"(?i)(?:cmd|command|flags?)\b"
_PID_NAME = r"(?:(?:^|_)(?i:p?pid|pgid)|Pid|PID|(?i:process_?id))$"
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
    bare = re.sub(_QUOTED_OR_ESCAPED, lambda match: "" if match[0][0] == "#" else "_", text)
    if re.search(r"(?<!\|)\|(?!\|)|(?<!&)&(?!&)|\$\(|`", bare):
        return True
    *earlier, last = [part for part in re.split(r"&&|\|\||[;\n]", bare) if part.strip()] or [""]
    # After builtins alone, `exec` makes the shell become the one program that there is.
    is_replaced = last.split()[:1] == ["exec"] and all(re.match(_SHELL_BUILTIN, part) for part in earlier)
    return bool(earlier) and not is_replaced


def interpolation_in(flow: Flow, text: Value, call: Node) -> Span | None:
    """The first run-time value that is joined to other text.

    A command from elsewhere is shell text on purpose, be it the whole or, by its name, the start.
    """
    seen: set[tuple[Value, bool]] = set()
    pending: list[tuple[Value, bool, bool, Node]] = [(text, False, True, call)]
    extends_command = False
    while pending:
        item, is_joined, is_first, written = pending.pop()
        written = item.node if type(item) is Pending else written
        for value in map(
            unedited, _open_parameters(flow, item) if is_joined and not is_first else flow.force(item)
        ):
            if (value, is_joined) in seen:
                continue
            seen.add((value, is_joined))
            flow.spend(1)
            if type(value) is Text and not _is_arithmetic(flow, value):
                parts = [part for part in value.parts if not (type(part) is Constant and part.value == "")]
                starts = is_first and _is_word_boundary(flow, parts[1:2])
                pending += reversed(
                    [
                        (part, is_joined or len(parts) > 1, starts and not index, written)
                        for index, part in enumerate(parts)
                    ]
                )
            elif is_joined and sequences.is_list(flow, value):
                pending += [(each, True, False, written) for each in sequences.elements(flow, value, written)]
            elif is_joined and _is_from_outside(value):
                names = " ".join(_names(written, getattr(value, "node", None), getattr(value, "call", None)))
                if is_first and re.search(_COMMAND_NAME, names):
                    extends_command = True
                elif re.search(_PID_NAME, last_name(written)):
                    continue
                elif not (extends_command and re.search(_COMMAND_PART_NAME, names)):
                    return written.span
    return None


def _open_parameters(flow: Flow, item: Value) -> Values:
    """`force`, without searching for callers when other files can pass anything in any case."""
    for value in map(unedited, flow.local.force(item)):
        node = value.node if type(value) is Unknown else None
        if node and node.parent is node.owner and binder_of(node) and flow.language.is_public(node.owner):
            if flow.language.name != "python" or not flow.tree.has("__main__"):
                return (value,)
    return flow.force(item)


def _is_word_boundary(flow: Flow, parts: list[Value]) -> bool:
    return all(_sketch(flow, part)[:1] in " ;" for part in parts)


def _names(*nodes: Node | None) -> Iterator[str]:
    for node in nodes:
        node = node.form.value if node and isinstance(node.form, forms.Spread) else node
        while node and isinstance(form := node.form, forms.Call | forms.Member | forms.Operation):
            yield last_name(node)
            inner = (
                form.operands[:1]
                if isinstance(form, forms.Operation)
                else [form.callee if isinstance(form, forms.Call) else form.target]
            )
            node = inner[0] if inner else None
        yield last_name(node) if node else ""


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
