"""A module's summary: the names by which its importers can reach a spawn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.parameters import callers_of
from spawnlint.modules.summary import WHOLE_MODULE, Summary
from spawnlint.syntax import forms
from spawnlint.syntax.targets import call_of, last_name, member_of, parts_of

if TYPE_CHECKING:
    from spawnlint.dataflow.discovery import Discovery
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.routes import Routes
    from spawnlint.syntax.forms import Node


def summarise(flow: Flow, discovery: Discovery, routes: Routes) -> Summary:
    """For `export const git = { run(options) { … } }` the words are `git` and `run`."""
    tree = flow.tree
    wrappers = [each for each in routes.forwards if not _is_private(flow, each)]
    reexports = [seed for seed in discovery.seeds if seed.parent.type == "export_statement"]
    pending = [*wrappers, *reexports, *filter(_is_handed_on, discovery.references)]
    pending += (
        node
        for word in discovery.imported_words
        for node in tree.nodes_of(word, tree.root)
        if _is_handed_on(node)
    )
    names, members = set[str](), set[str]()
    for seed in reexports:
        if (
            library := flow.names.modules.get(flow.language.module_path(seed.text[1:-1]))
        ) and "*" in seed.parent.text:
            members |= library.members
    while pending:
        for name, is_member in _names_around(pending.pop()):
            if is_member:
                members.add(name)
            elif name not in names and name not in flow.names.modules:
                names.add(name)
                pending += filter(
                    _is_handed_on, tree.nodes_of(name, tree.root) if name != WHOLE_MODULE else ()
                )
    exported = {name for name in names if name == WHOLE_MODULE or flow.language.exports_named(tree, name)}
    forwards = (
        (each.start, tuple(sorted(call.span for call in calls))) for each, calls in routes.forwards.items()
    )
    return Summary(frozenset(exported | members) - {""}, tuple(sorted(forwards)))


def _is_private(flow: Flow, function: Node) -> bool:
    """JavaScript can hide a function. A Python script's functions can still be imported."""
    return flow.language.name != "python" and flow.ask(callers_of, function)[0].are_all


def _is_handed_on(node: Node) -> bool:
    """Whether a function, a class or an object may get a further name here. A plain call gives it none."""
    if node.type in ("comment", "string_content"):
        return False
    outermost = member_of(node) or node
    is_construction = node.text[:1].isupper() and outermost is node
    if node.owner.depth:
        return not (call_of(outermost) and not is_construction) and any(
            isinstance(above.form, forms.Jump)
            or (above is getattr(node.owner.form, "body", None) and above.form is not forms.BLOCK)
            for above in node.ancestry()[:4]
        )
    return True


def _names_around(node: Node) -> Iterator[tuple[str, bool]]:
    """The names of what a node is part of, each with whether it is that of a member."""
    child = node
    for above in node.ancestry():
        yield from ((name, False) for name in node.tree.language.names_exported_by(above, child))
        match above.form:
            case forms.Imported(name=name):
                yield name, False
            case forms.Import(names=bound):
                yield from (
                    (each.text, False) for each in bound if getattr(each.form, "member", "") == node.text
                )
            case forms.Function(name=forms.Node() as named) | forms.Class(name=forms.Node() as named):
                if named.text != node.tree.language.constructor:
                    yield named.text, _is_in_class_body(above) or above.type == "method_definition"
            case forms.Assign(target=target) if not above.owner.depth or isinstance(
                target.form, forms.Member
            ):
                is_member = _is_in_class_body(above) or isinstance(target.form, forms.Member)
                names = [last_name(each) for each in parts_of(target)] or [last_name(target) or target.text]
                yield from ((name, is_member) for name in names if name != "exports")
            case forms.Mapping(entries=entries):
                yield from (
                    (each.key, True) for each in entries if each.value is child and isinstance(each.key, str)
                )
        child = above


def _is_in_class_body(node: Node) -> bool:
    definitions = (
        above for above in node.ancestry()[1:] if isinstance(above.form, forms.Class | forms.Function)
    )
    return isinstance(getattr(next(definitions, None), "form", None), forms.Class)
