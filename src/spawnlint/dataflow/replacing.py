"""The result of replacing parts of a text, which is how projects write their own escaping."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from spawnlint.dataflow.library import callback_results
from spawnlint.dataflow.quoting import MATCH, Escaped, removed_by
from spawnlint.dataflow.regexes import Regex, regex_of
from spawnlint.dataflow.texts import constant_strings, constants
from spawnlint.dataflow.values import Constant, Frame, OneOf, Text, Value, Values
from spawnlint.syntax.behaviour import Behaviour

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow


def by_function(flow: Flow, behaviour: str, given: Sequence[Value], frame: Frame | None) -> Values | None:
    """`re.compile`, `RegExp` and `re.sub`."""
    match behaviour, given:
        case Behaviour.REGEX, [source, *_]:
            return tuple(Regex(text) for text in constant_strings(flow, source)) or None
        case Behaviour.REGEX_REPLACE, [pattern, replacement, text, *count]:
            regex = regex_of(flow, pattern, strings_too=True)
            return (_replaced(flow, text, regex, replacement, frame, not count),)
    return None


def by_method(
    flow: Flow, behaviour: str, receiver: Value, given: Sequence[Value], frame: Frame | None
) -> Values | None:
    """`text.replace` and `pattern.sub`."""
    match behaviour, given:
        case Behaviour.REGEX_REPLACE, [replacement, text, *count]:
            return (_replaced(flow, text, regex_of(flow, receiver), replacement, frame, not count),)
        case _, [old, new, *count]:
            is_every = behaviour is Behaviour.REPLACE and not count
            return (_substituted(flow, receiver, old, new, frame, is_every),)
    return None


def _substituted(
    flow: Flow, text: Value, old: Value, new: Value, frame: Frame | None, is_every: bool
) -> Value:
    """`text.replace(old, new)`, where `old` is a string or a pattern."""
    if regex := regex_of(flow, old):
        return _replaced(flow, text, regex, new, frame, is_every or regex.is_global)
    match constants(flow, old):
        case (str(piece),) if piece:
            return _replaced(flow, text, Regex(re.escape(piece)), new, frame, is_every)
    return _replaced(flow, text, None, new, frame, is_every)


def _replaced(
    flow: Flow, text: Value, regex: Regex | None, replacement: Value, frame: Frame | None, is_every: bool
) -> Value:
    # JavaScript passes the groups after the match.
    matched: list[Value] = [Constant(MATCH)] * (1 if flow.language.name == "python" else 4)
    results = [
        result for each in flow.force(replacement) for result in callback_results(flow, each, matched, frame)
    ]
    replacement = OneOf(tuple(results)) if results else replacement
    match constants(flow, replacement):
        case None:
            return _with_inserted(flow, text, regex, replacement)
        case (str(new),) if regex and is_every and (removed := removed_by(regex, new)):
            return Escaped(text, removed)
    return Text([text])


def _with_inserted(flow: Flow, text: Value, regex: Regex | None, inserted: Value) -> Text:
    """Where the place of a value in a template cannot be seen, it counts as a word of its own."""
    match regex and regex.literal, constants(flow, text):
        case str(placeholder), (str(template),):
            pieces = template.split(placeholder)
            return Text([part for piece in pieces for part in (inserted, Constant(piece))][1:])
    return Text([text, Constant(" "), inserted])
