"""Finding the calls that start a child process."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.check.prefilter import module_mentions
from spawnlint.dataflow.forward import calls_using, reach
from spawnlint.dataflow.values import Constant, External, Partial, Value
from spawnlint.syntax import forms
from spawnlint.syntax.damage import note_damaged_callee, note_damaged_mention
from spawnlint.syntax.targets import binder_of

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.syntax.forms import Node

_CALL_TYPES = ("call", "call_expression", "new_expression")


def candidate_calls(flow: Flow) -> list[Node]:
    """Calls, in order, among which are all that spawn."""
    names = flow.names
    words = {*names.modules, *names.distinctive, *names.wrapper_words, names.ready_made}

    def is_wanted(value: Value) -> bool:
        if type(value) is Partial:
            return any(map(is_wanted, flow.force(value.target)))
        if type(value) is Constant:  # on its way to `require` or to brackets
            return isinstance(value.value, str) and flow.language.module_path(value.value) in words
        return type(value) is External and (
            names.leads_to_api(value.path) or value.path.endswith("." + names.ready_made)
        )

    seeds = [seed for word in sorted(words) for seed in _seeds(flow, word)]
    carriers = reach(flow, seeds, is_wanted, names.members)
    for carrier in carriers:
        if isinstance(carrier.form, forms.Name | forms.Member) and not binder_of(carrier):
            note_damaged_callee(carrier)
    calls = {call for carrier in carriers for call in calls_using(flow, carrier)}
    return sorted(calls if flow.shortcuts else calls.union(_every_call(flow)), key=lambda call: call.span)


def _seeds(flow: Flow, word: str) -> Iterator[Node]:
    tree = flow.tree
    is_narrowed = flow.shortcuts and word in flow.names.modules
    offsets = (
        module_mentions(flow.language.name, tree.code, word, flow.settings)
        if is_narrowed
        else tree.find(word, tree.root)
    )
    for offset in offsets:
        node = tree.at(offset)
        note_damaged_mention(node, (offset, offset + len(word)))
        for above in node.ancestry()[:3]:
            if isinstance(form := above.form, forms.Import):
                yield from form.names
                yield from _star_imported(flow) if form.star_from else ()
            elif isinstance(form, forms.Literal | forms.Name | forms.Member):
                yield above
            elif isinstance(form, forms.Mapping) and binder_of(above):
                yield from (entry.value for entry in form.entries if entry.span[0] <= offset < entry.span[1])


def _star_imported(flow: Flow) -> Iterator[Node]:
    for word in sorted(flow.names.members):
        if flow.names.star_imported(word):
            yield from (
                node for node in flow.tree.nodes_of(word, flow.tree.root) if isinstance(node.form, forms.Name)
            )


def _every_call(flow: Flow) -> Iterator[Node]:
    pending = [(raw, flow.tree.root) for part in flow.tree.parts() for raw in part.named_children]
    while pending:
        raw, parent = pending.pop()
        if raw.type not in flow.language.skipped_types:
            parent = parent.adopt(raw)
            if raw.type in _CALL_TYPES:
                yield parent
        pending += [(child, parent) for child in raw.named_children]
