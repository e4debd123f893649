"""A module's summary: the names by which its importers can reach a spawn."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow import classes
from spawnlint.dataflow.forward import parameters_of
from spawnlint.dataflow.parameters import callers_of
from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.values import Closure, Constant, External, Instance, Partial, Record, unedited
from spawnlint.modules.summary import WHOLE_MODULE, Export, Summary
from spawnlint.syntax import forms
from spawnlint.syntax.targets import call_of, last_name, member_of, parts_of

if TYPE_CHECKING:
    from spawnlint.dataflow.discovery import Discovery
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.routing.routes import Routes
    from spawnlint.syntax.forms import Node


_GIVING = rb"(?:(?:return|yield)(?: await)?(?: new)? |[=-]> (?:new )?|\): (?:Promise<)?)$"
Lead = tuple["Node", str]  # an expression, and the member of it to call for a spawn, if not itself


def summarise(flow: Flow, discovery: Discovery, routes: Routes) -> Summary:
    """`export const git = { run(options) { … } }` gives `Export("git", "run")`.

    From each wrapper it goes out to the variable that holds it, and on to the mentions of that variable.
    A name too many only costs an importer a parse.
    """
    found, seen = set(_passed_on_from_libraries(flow)), set[Export]()
    pending = list(_leads(flow, discovery, routes))
    while pending:
        start, member = pending.pop()
        wrapper = routes.wrappers.get(start)
        for export, is_variable in _names_around(start, member):
            if wrapper and (export.member or export.name) == _own_name(start):
                plain_call = wrapper.plain_call if _has_plain_calls(flow, start) else None
                export = export._replace(plain_call=plain_call, is_quiet_in_tests=wrapper.is_quiet_in_tests)
            if not is_variable:
                found.add(export)
            elif export not in seen and export.name not in flow.names.modules:
                seen.add(export)
                found.update([export] if flow.language.exports_named(flow.tree, export.name) else [])
                pending += _mentions(flow, export, routes)
    return Summary(frozenset(found), tuple(sorted(each.description for each in routes.wrappers.values())))


def _has_plain_calls(flow: Flow, function: Node) -> bool:
    """Whether a call's own text can clear it. An object may have been given options when it was made."""
    if flow.language.name != "python" or not isinstance(function.form, forms.Function):
        return False
    owner = class_around(function)
    constructors = classes.methods(flow, Instance(owner), flow.language.constructor) if owner else []
    parameters = (each.form for constructor in constructors for each in parameters_of(constructor.node))
    return not any(isinstance(form, forms.Spread) and form.of_keywords for form in parameters)


def _own_name(function: Node) -> str:
    name = function.field("name") or getattr(function.parent.form, "target", None)
    return name.text if name else ""


def _leads(flow: Flow, discovery: Discovery, routes: Routes) -> Iterator[Lead]:
    for wrapper in routes.wrappers:
        yield from [] if _is_private(flow, wrapper) else [(wrapper, "")]
        yield from ((alias, "") for alias in _local_aliases(flow, wrapper))
    for reference in filter(_is_value, discovery.references):
        values = flow.values(reference)
        is_module_name = all(type(each) is Constant for each in values)
        if not is_module_name and _is_kept(reference) and not _is_spawning(flow, reference, routes):
            libraries = (flow.names.modules.get(each.path) for each in values if type(each) is External)
            is_import = isinstance(reference.form, forms.Imported)  # its uses are references too
            members = [name for library in libraries if library and not is_import for name in library.names]
            if not _keeps_its_name(reference, discovery):
                yield from ((reference, member) for member in ("", *members))
    for export in discovery.imported:
        yield from (
            each for each in _mentions(flow, export, routes) if not _keeps_its_name(each[0], discovery)
        )
    yield from ((seed, "") for seed in discovery.seeds if seed.parent.type == "export_statement")


def _local_aliases(flow: Flow, wrapper: Node) -> list[Node]:
    """Where a factory gives out its inner function, or a Python class gives a method another name."""
    if wrapper.owner.depth:
        return list(filter(_is_kept, flow.places.mentions_of_function(wrapper)))
    tree, name, owner = flow.tree, wrapper.field("name"), class_around(wrapper)
    if not (name and owner and flow.language.name == "python"):
        return []
    offsets = (at for at in tree.find(name.text, owner) if not tree.code.endswith((b".", b"def "), 0, at))
    return [node for node in map(tree.at, offsets) if not node.owner.depth]


def _is_value(reference: Node) -> bool:
    """Not a module from which something is picked, nor a type."""
    return not member_of(reference) and all(above.type != "type" for above in reference.ancestry()[:5])


def _keeps_its_name(node: Node, discovery: Discovery) -> bool:
    """A wrapper that is imported under its own name. `check.imports` passes those on, from the text."""
    form = node.form
    is_same = isinstance(form, forms.Imported) and form.name == form.member
    return is_same and any(each.name == node.text for each in discovery.imported)


def _is_definition(name: Node) -> bool:
    return isinstance(form := name.parent.form, forms.Function | forms.Class) and name is form.name


def _passed_on_from_libraries(flow: Flow) -> Iterator[Export]:
    """By `export * from "child_process"`, or `from subprocess import *`."""
    for specifier in flow.language.star_imports(flow.tree):
        if library := flow.names.modules.get(flow.language.module_path(specifier)):
            yield from map(Export, library.members)


def _is_private(flow: Flow, function: Node) -> bool:
    """JavaScript can hide a function. A Python script's functions can still be imported."""
    return flow.language.name != "python" and flow.ask(callers_of, function)[0].are_all


def _mentions(flow: Flow, export: Export, routes: Routes) -> Iterator[Lead]:
    """Those at the top of the module and, for an object, those by which a plain function gives it out."""
    tree = flow.tree
    for at in tree.find(export.name, tree.root):
        may_be_given = export.member and re.compile(_GIVING).search(tree.code, max(at - 20, 0), at)
        if may_be_given or not (flow.shortcuts and tree.outline.is_in_definition(at)):
            node = tree.at(at)
            owner = class_around(node)
            body = owner and owner.field("body")
            is_wanted = (may_be_given or not node.owner.depth) and not (body and body.contains(node))
            if is_wanted and node.type not in ("comment", "string_content") and not _is_definition(node):
                yield from [] if _is_spawning(flow, node, routes) else [(node, export.member)]


def _is_kept(node: Node) -> bool:
    """Whether a value outlives its function: it is returned or put in a field, perhaps inside another."""
    if not node.owner.depth:
        return True
    for above in node.ancestry():
        match above.parent.form:
            case forms.Jump(keyword="return") | forms.Assign(target=forms.Node(form=forms.Member())):
                return not call_of(node) and not member_of(node)
            case forms.Function(body=body):
                return above is body and body.form is not forms.BLOCK and not call_of(node)
    return False


def _is_spawning(flow: Flow, callee: Node, routes: Routes) -> bool:
    """Its result is a child's, and no further name for the function."""
    call = call_of(member_of(callee) or callee)
    return (
        call is not None
        and call in routes.spawns
        and not any(
            type(unedited(value)) in (Closure, Partial, Record, Instance) for value in flow.values(call)
        )
    )


def _names_around(node: Node, member: str) -> Iterator[tuple[Export, bool]]:
    """The names of what a node is part of, each with whether it is a variable's or only an export's."""
    child, language = node, node.tree.language
    for above in node.ancestry():
        yield from ((Export(name, member), False) for name in language.names_exported_by(above, child))
        if isinstance(above.form, forms.Member) and member and last_name(above) == member:
            member = ""  # `Shell().run`
        elif isinstance(above.form, forms.Member) and member and child is above.form.target:
            return  # another member
        for name in _names_given_by(above, child, node):
            if _is_commonjs_export(above):
                yield from [(Export(name, member), False)] if name != "exports" else []
            elif isinstance(above.form, forms.Mapping) or _is_method(above):
                member = member or ("" if name in (language.constructor, "__call__") else name)
            elif not above.owner.depth:
                yield Export(name, member), name != WHOLE_MODULE
                yield from [(Export(name), True)] if name == member else []  # `const { run } = tools`
                yield from [(Export(member), False)] if member and _is_alias_of_exports(above) else []
                if holder := _object_assigned_to(above):
                    yield Export(holder, member or name), True
        child = above


def _names_given_by(holder: Node, child: Node, inner: Node) -> list[str]:
    match holder.form:
        case forms.Import(names=bound):
            return [
                each.text for each in bound if inner.text in (each.text, getattr(each.form, "member", ""))
            ]
        case forms.Function(name=forms.Node() as named) | forms.Class(name=forms.Node() as named):
            return [named.text]
        case forms.Assign(target=target):
            return [last_name(each) for each in parts_of(target)] or [last_name(target) or target.text]
        case forms.Mapping(entries=entries):
            return [each.key for each in entries if each.value is child and isinstance(each.key, str)]
    return []


def _object_assigned_to(node: Node) -> str:
    """`tools`, in `tools.run = run`."""
    match node.form:
        case forms.Assign(target=forms.Node(form=forms.Member(target=holder))):
            return last_name(holder)
    return ""


def _is_alias_of_exports(node: Node) -> bool:
    """`tools = module.exports`, or `tools = module.exports = {}`."""
    value = node.form.value if isinstance(node.form, forms.Assign) else None
    target = value.form.target if value and isinstance(value.form, forms.Assign) else value
    return target is not None and last_name(target) == "exports"


def _is_commonjs_export(node: Node) -> bool:
    """`exports.name = …`, or an object that is assigned to `module.exports` or merged into it."""
    match (node.parent if isinstance(node.form, forms.Mapping) else node).form:
        case forms.Assign(target=target):
            return "exports" in (last_name(target), last_name(getattr(target.form, "target", node)))
        case forms.Call(arguments=[first, *_]):
            return last_name(first) == "exports"
    return False


def _is_method(node: Node) -> bool:
    holders = (above for above in node.ancestry()[1:] if isinstance(above.form, forms.Class | forms.Function))
    return node.type == "method_definition" or isinstance(
        getattr(next(holders, None), "form", None), forms.Class
    )
