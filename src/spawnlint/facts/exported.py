"""A module's summary: the names by which its importers can reach a spawn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.parameters import callers_of
from spawnlint.modules.summary import WHOLE_MODULE, Export, Summary
from spawnlint.syntax import forms
from spawnlint.syntax.targets import call_of, last_name, member_of, parts_of

if TYPE_CHECKING:
    from spawnlint.dataflow.discovery import Discovery
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.routes import Routes
    from spawnlint.syntax.forms import Node


def summarise(flow: Flow, discovery: Discovery, routes: Routes) -> Summary:
    """`export const git = { run(options) { … } }` gives `Export("git", "run")`."""
    tree, is_python = flow.tree, flow.language.name == "python"
    pending = [
        (function, "", wrapper.plain_call if is_python else None)
        for function, wrapper in routes.wrappers.items()
        if not _is_private(flow, function)
    ]
    aliases = [(each, "") for each in discovery.references if not each.owner.depth and _is_value(each)]
    aliases += (
        (node, each.member) for each in discovery.imported for node in _top_level_mentions(flow, each.name)
    )
    passed_on = {each.name for each in discovery.imported}  # `check.imports` adds these, from the text
    pending += (
        (node, member, None)
        for node, member in aliases
        if not _is_spawning(node, routes)
        and not (
            isinstance(node.parent.form, forms.Import)
            and node.text in passed_on
            and " as " not in node.parent.text
        )
    )
    found, seen = set[Export](), set[Export]()
    for source in (seed for seed in discovery.seeds if seed.parent.type == "export_statement"):
        library = flow.names.modules.get(flow.language.module_path(source.text[1:-1]))
        is_star = source.text[1:-1] in flow.language.star_imports(tree)
        found.update(map(Export, library.members) if library and is_star else ())
        pending.append((source, "", None))
    while pending:
        start, member, plain_call = pending.pop()
        for export, is_variable in _names_around(start, member):
            if plain_call and (export.member or export.name) == getattr(
                getattr(start.form, "name", None), "text", None
            ):
                export = export._replace(plain_call=plain_call)
            if not is_variable:
                found.add(export)
            elif export not in seen and export.name not in flow.names.modules:
                seen.add(export)
                found.update([export] if flow.language.exports_named(tree, export.name) else [])
                mentions = _top_level_mentions(flow, export.name)
                pending += (
                    (node, export.member, None)
                    for node in mentions
                    if not _is_spawning(node, routes) and not _is_definition(node)
                )
    return Summary(frozenset(found), tuple(sorted(each.description for each in routes.wrappers.values())))


def _is_value(reference: Node) -> bool:
    """Not a module from which something is picked, nor a type."""
    return not member_of(reference) and all(above.type != "type" for above in reference.ancestry()[:5])


def _is_definition(name: Node) -> bool:
    return isinstance(form := name.parent.form, forms.Function | forms.Class) and name is form.name


def _is_private(flow: Flow, function: Node) -> bool:
    """JavaScript can hide a function. A Python script's functions can still be imported."""
    return flow.language.name != "python" and flow.ask(callers_of, function)[0].are_all


def _top_level_mentions(flow: Flow, word: str) -> list[Node]:
    tree = flow.tree
    offsets = [
        at for at in tree.find(word, tree.root) if not (flow.shortcuts and tree.outline.is_in_definition(at))
    ]
    nodes = map(tree.at, offsets)
    return [node for node in nodes if not node.owner.depth and node.type not in ("comment", "string_content")]


def _is_spawning(callee: Node, routes: Routes) -> bool:
    """Its result is a child's, and no further name for the function."""
    return call_of(member_of(callee) or callee) in routes.spawns


def _names_around(node: Node, member: str) -> Iterator[tuple[Export, bool]]:
    """The names of what a node is part of, each with whether it is a variable's or only an export's."""
    child, language = node, node.tree.language
    for above in node.ancestry():
        yield from ((Export(name, member), False) for name in language.names_exported_by(above, child))
        names: list[str] = []
        match above.form:
            case forms.Import(names=bound):
                names = [
                    each.text for each in bound if node.text in (each.text, getattr(each.form, "member", ""))
                ]
            case forms.Function(name=forms.Node() as named) | forms.Class(name=forms.Node() as named):
                names = [named.text]
            case forms.Assign(target=target):
                names = [last_name(each) for each in parts_of(target)] or [last_name(target) or target.text]
            case forms.Mapping(entries=entries):
                names = [each.key for each in entries if each.value is child and isinstance(each.key, str)]
        for name in names:
            if _is_commonjs_export(above):
                yield from [(Export(name, member), False)] if name != "exports" else []
            elif isinstance(above.form, forms.Mapping) or _is_method(above):
                member = member or ("" if name in (language.constructor, "__call__") else name)
            elif not above.owner.depth:
                yield Export(name, member), name != WHOLE_MODULE
        child = above


def _is_commonjs_export(node: Node) -> bool:
    """`exports.name = …`, or the object in `module.exports = { name }`."""
    assignment = (node.parent if isinstance(node.form, forms.Mapping) else node).form
    if not isinstance(assignment, forms.Assign):
        return False
    return "exports" in (
        last_name(assignment.target),
        last_name(getattr(assignment.target.form, "target", node)),
    )


def _is_method(node: Node) -> bool:
    holders = (above for above in node.ancestry()[1:] if isinstance(above.form, forms.Class | forms.Function))
    return node.type == "method_definition" or isinstance(
        getattr(next(holders, None), "form", None), forms.Class
    )
