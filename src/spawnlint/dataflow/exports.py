"""What an import gives, where it names another file of the project."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from spawnlint.dataflow import sequences
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import (
    ABSENT,
    Closure,
    External,
    OneOf,
    Unknown,
    Values,
    distinct,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.modules.summary import Export, Summary
    from spawnlint.source.text import Source
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree


class Imports(Protocol):
    """All that the analysis may know of other files. A module is named by its path."""

    def resolve(self, importer: Source, specifier: str) -> str | None: ...

    def submodule(self, importer: Source, package: str, name: str) -> str | None: ...

    def may_export(self, module: str, name: str) -> bool:
        """False where its text shows that it does not, so that it need not be parsed."""

    def star_imports_with(self, tree: Tree, name: str) -> Sequence[str]:
        """The specifiers of a module's star imports, without those whose text shows that they lack a name."""

    def tree(self, module: str) -> Tree | None: ...

    def summary(self, module: str) -> Summary: ...

    def used_in(self, source: Source) -> frozenset[Export]:
        """The exports of its imports by which a file may reach a spawn."""

    def imported_by(self, source: Source) -> tuple[str, ...]:
        """The project's modules that a file seems to import."""


def module_named(flow: Flow, specifier: str, importer: Tree) -> External:
    path = flow.language.module_path(specifier)
    is_known = path in flow.names.modules
    module = None if is_known else flow.imports.resolve(importer.source, specifier)
    return External(flow.names.absolute(path, importer), module=module)


def imported_name(flow: Flow, form: forms.Imported, node: Node) -> Values:
    module = module_named(flow, form.specifier, node.tree)
    return flow.member((module,), form.member, node) if form.member else (module,)


def member_of_module(flow: Flow, module: External, name: str) -> Values:
    """Empty where the module is not the project's, or does not visibly have the name."""
    if not module.module or flow.names.is_modelled(flow.names.member_path(module.path, name)):
        return ()
    values = flow.ask(_exported, module.module, name)
    # In `from . import tools`, the package's own name for `tools` is the submodule itself.
    if not values and (submodule := flow.imports.submodule(flow.tree.source, module.module, name)):
        return (External(flow.names.member_path(module.path, name), module=submodule),)
    return values


def _exported(flow: Flow, module: str, name: str) -> Values:
    """`export const a = 1`, `exports.a = 1` and `module.exports = { a: 1 }` all give 1 for `a`."""
    if not flow.imports.may_export(module, name) or not (tree := flow.imports.tree(module)):
        return ()
    language = flow.language
    if found := language.exports_named(tree, name):
        return distinct(value for each in found for value in _value_of(flow, each, tree))
    whole = distinct(value for node in language.whole_exports(tree) for value in _value_of(flow, node, tree))
    if name == "default" or whole:
        members = whole if name == "default" else flow.member(whole, name, tree.root)
        members += _properties_of_function(flow, tree, name) if name != "default" else ()
        if set(members) == {ABSENT} and any(
            found.region for each in whole for found in flow.lookup(each, name)
        ):
            return (ABSENT,)  # it is there, and undefined
        return tuple(each for each in members if each is not ABSENT and type(unedited(each)) is not Unknown)
    return star_imported(flow, tree, name)


def _properties_of_function(flow: Flow, tree: Tree, name: str) -> Values:
    """`main.sync = sync`, beside `module.exports = main`."""
    variables = (node for node in flow.language.whole_exports(tree) if isinstance(node.form, forms.Name))
    accesses = (
        access
        for variable in variables
        if any(type(each) is Closure for each in flow.values(variable))
        for access in flow.places.inner(flow.places.variable(variable), name).reads
    )
    return distinct(value for each in accesses if binder_of(each) for value in flow.assigned(each, None))


def _value_of(flow: Flow, export: Node | forms.Imported, tree: Tree) -> Values:
    if isinstance(export, forms.Imported):
        return imported_name(flow, export, tree.root)
    if tree.part_at(export.start).has_error and _statement_of(export).raw.has_error:
        return (Unknown(export),)  # nothing is concluded from code that does not parse
    if isinstance(export.form, forms.Name) and (place := flow.places.variable(export)).writes:
        return flow.read(place, tree.root)
    return flow.values(export)


def _statement_of(node: Node) -> Node:
    return node.ancestry()[-1]


def star_imported(flow: Flow, tree: Tree, name: str) -> Values:
    """What `from module import *`, or `export * from`, brings under a name."""
    for specifier in flow.imports.star_imports_with(tree, name):
        module = module_named(flow, specifier, tree)
        path = flow.names.member_path(module.path, name)
        if (values := member_of_module(flow, module, name)) and _is_public(flow, module, name):
            return values
        if flow.names.api(path) or flow.names.configured(path) or flow.names.is_constant(path):
            return (External(path),)
    return ()


def _is_public(flow: Flow, module: External, name: str) -> bool:
    """Python's `*` takes the names in `__all__` or, without one, those that have no leading underscore."""
    if flow.language.name != "python" or not module.module or not (tree := flow.imports.tree(module.module)):
        return True
    if not tree.bindings.writes_in(tree.root, "__all__"):
        return not name.startswith("_")
    listed = OneOf(sequences.elements(flow, OneOf(member_of_module(flow, module, "__all__")), tree.root))
    return name in (constants(flow, listed) or (name,))
