"""Which characters a regular expression can match. It is read atom by atom, and never run whole."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from spawnlint.dataflow.texts import constant_strings
from spawnlint.dataflow.values import Unknown, Value, is_speculative, unedited

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow

_TOKEN = (
    r"(?s)\[\^?(?:[^\]\\]|\\.)*\]|\\(?:[pP]\{\w*\}|x\w\w|u\w{4}|.)|\(\?[a-zA-Z]+\)"
    r"|\((?:\?(?:P?<\w+>|<?[=!]|[a-z]*:))?|(?:[*+?]|\{\d*,?\d*\})[?+]?|."
)
_QUANTIFIER = r"[*+?].?|\{\d*,?\d*\}.?"
_STARTS, _ENDS = ("^", r"\A"), ("$", r"\Z", r"\z")
_LOOKAROUNDS = ("(?=", "(?!", "(?<=", "(?<!")


class Regex(Value):
    """A pattern of either language. `flags` are JavaScript's."""

    def __init__(self, source: str, flags: str = "") -> None:
        self._source, self._flags = source, flags
        self.is_global = "g" in flags

    def __repr__(self) -> str:
        return f"Regex({self._source!r})"

    @cached_property
    def _tokens(self) -> list[str]:
        return [token for token in re.findall(_TOKEN, self._source) if not re.fullmatch(r"\(\?\w+\)", token)]

    @property
    def literal(self) -> str | None:
        """The one text that it matches, if it is as simple as that."""
        is_literal = all(re.fullmatch(r"\\\W|[^.^$*+?()|]", token) for token in self._tokens)
        return "".join(token[-1] for token in self._tokens) if is_literal and self._tokens else None

    @property
    def prefix(self) -> str | None:
        """`win`, of `^win`."""
        return self._source[1:] if re.fullmatch(r"\^\w+", self._source) else None

    def spans_text(self, *, from_start: bool = False) -> bool:
        """Whether a match is all of the text. `from_start`: it is tried only there."""
        return "m" not in self._flags and all(
            each and (from_start or each[0] in _STARTS) and each[-1] in _ENDS
            for each in _alternatives(self._tokens)
        )

    def can_match(self, characters: Iterable[str], group: int | str = 0) -> set[str]:
        """Those of `characters` that a group can hold. All of them if there is no such group."""
        atoms, open_groups, count, is_found = [], [], 0, group == 0
        for token in self._tokens:
            if token[0] == "(":
                name = re.fullmatch(r"\(\?P?<(\w+)>", token)
                is_capturing = token == "(" or name is not None
                count += is_capturing
                is_wanted = is_capturing and group in (count, name and name[1])
                open_groups.append((is_wanted, token in _LOOKAROUNDS))
                is_found = is_found or is_wanted
            elif token == ")":
                del open_groups[-1:]
            elif _is_atom(token) and not any(looks for _, looks in open_groups):
                atoms += [token] if group == 0 or any(wanted for wanted, _ in open_groups) else []
        return {
            each
            for each in characters
            if not is_found or any(_matches(atom, each) is not False for atom in atoms)
        }

    def always_finds(self, characters: Iterable[str]) -> set[str]:
        """Those of `characters` that it matches wherever they stand."""
        atoms = [
            each[0]
            for each in _alternatives(self._tokens)
            if each and each[1:] in ([], ["+"]) and _is_atom(each[0])
        ]
        return {each for each in characters if any(_matches(atom, each) for atom in atoms)}


def regex_of(flow: Flow, value: Value, *, strings_too: bool = False) -> Regex | None:
    """The one pattern that a value is."""
    match [unedited(each) for each in flow.force(value) if not is_speculative(each)]:
        case [Regex() as regex]:
            return regex
        case [Unknown(node=node)] if node and node.type == "regex":
            source, _, flags = node.text[1:].rpartition("/")
            return Regex(source, flags)
    sources = constant_strings(flow, value) if strings_too else []
    return Regex(sources[0]) if len(sources) == 1 else None


def _alternatives(tokens: list[str]) -> list[list[str]]:
    """The top-level alternatives, looking inside a group that is the whole of one."""
    alternatives: list[list[str]] = [[]]
    depth, first_close = 0, None
    for index, token in enumerate(tokens):
        depth += (token[0] == "(") - (token == ")")
        if not depth and first_close is None:
            first_close = index
        if token == "|" and not depth:
            alternatives.append([])
        else:
            alternatives[-1].append(token)
    is_one_group = len(tokens) > 2 and first_close == len(tokens) - 1 and tokens[0] not in _LOOKAROUNDS
    return _alternatives(tokens[1:-1]) if is_one_group else alternatives


def _is_atom(token: str) -> bool:
    return token not in (*_STARTS, *_ENDS, "|", r"\b", r"\B") and not re.fullmatch(_QUANTIFIER, token)


@lru_cache(1024)
def _matches(atom: str, character: str) -> bool | None:
    """None if Python cannot read the atom."""
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            return re.fullmatch(re.sub(r"\\p\{[LN]\w*\}", r"\\w", atom), character) is not None
    except re.error:
        return None
