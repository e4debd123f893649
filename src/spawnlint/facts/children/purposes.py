"""What a Node program does with the output that it has gathered from a child."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_steps import Move, steps_from
from spawnlint.dataflow.forward_uses import alternatives
from spawnlint.facts.functions import arguments_of, callee_of
from spawnlint.facts.guesses import is_message_function
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

SIZES = ("length", "byteLength")
SEARCHES = ("includes", "startsWith", "endsWith", "indexOf")
_RESHAPES = ("trim", "trimEnd", "slice", "substring", "toString", "toLowerCase", "join")


class Purpose(Enum):
    """What gathered output is used for."""

    MESSAGE = auto()  # it explains a failure
    SEARCH = auto()  # it is tested, for being empty or for some ASCII text
    DATA = auto()


def purposes_of(flow: Flow, read: Node, stream: str, depth: int = 12) -> set[Purpose]:
    """What becomes of gathered output. Stderr that is printed, quoted or put beside a result is a message."""
    flow.spend(1)
    purposes: set[Purpose] = set()

    def follow(node: Node) -> None:
        purposes.update(purposes_of(flow, node, stream, depth - 1) if depth else [Purpose.DATA])

    for move, onward, key in steps_from(read):
        is_text = move is Move.SHOWN or getattr(onward.form, "operator", "") == "+"
        has_fallback = move is Move.CHOSEN and any(_is_wording(each) for each in alternatives(read))
        is_beside_result = move is Move.WRAPPED and isinstance(onward.form, forms.Mapping)
        if stream == "stderr" and (is_text or has_fallback or is_beside_result):
            purposes.add(Purpose.MESSAGE)
        elif move is Move.PASSED:
            name = last_name(callee_of(onward))
            if _reports_failure(onward) or (stream == "stderr" and is_message_function(name)):
                purposes.add(Purpose.MESSAGE)
            elif name in ("concat", "String"):
                follow(onward)
            else:
                purposes.add(Purpose.SEARCH if name in ("parseInt", "parseFloat", "Number") else Purpose.DATA)
        elif move is Move.PICKED and (key in SIZES or (key in SEARCHES and _seeks_ascii(onward.parent))):
            purposes.add(Purpose.SEARCH)
        elif move is Move.PICKED and key in _RESHAPES:
            follow(onward.parent)
        elif is_text or move in (Move.COPIED, Move.CHOSEN):
            follow(onward)
        elif move is Move.BOUND and isinstance(onward.form, forms.Name):
            for each in flow.places.variable(onward).readers.get(onward, ()):
                if each.owner is onward.owner and each.start > onward.parent.end:
                    follow(each)
        else:
            purposes.add(Purpose.SEARCH if move is Move.TESTED else Purpose.DATA)
    return purposes


def _is_wording(node: Node) -> bool:
    return isinstance(node.form, forms.Template) or bool(
        isinstance(node.form, forms.Literal) and node.form.value
    )


def _reports_failure(call: Node) -> bool:
    is_thrown = getattr(call.parent.form, "keyword", "") == "raise"
    return is_thrown or last_name(callee_of(call)).endswith("Error")


def _seeks_ascii(call: Node) -> bool:
    sought = [each.form for each in arguments_of(call)[:1]]
    return any(isinstance(each, forms.Literal) and str(each.value).isascii() for each in sought)
