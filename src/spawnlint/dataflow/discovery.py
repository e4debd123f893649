"""Proposing the calls that may start a child process, directly or through an imported wrapper."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow import classes, exports
from spawnlint.dataflow.forward import calls_using, reach
from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.values import Closure, Constant, External, Instance, Partial, Value, unedited
from spawnlint.syntax import forms
from spawnlint.syntax.damage import note_damaged_callee, note_damaged_mention
from spawnlint.syntax.targets import access_at, binder_of, call_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.invocations import Invocation
    from spawnlint.syntax.forms import Node

_CALL_TYPES = ("call", "call_expression", "new_expression")
ModuleMentions = Callable[[str], Iterable[int]]  # where the name of a library's module is worth a look


class Discovery:
    """Goes forwards from each mention of a library, or of a name that an import's summary gives."""

    def __init__(self, flow: Flow, module_mentions: ModuleMentions) -> None:
        self._flow, self._module_mentions, names = flow, module_mentions, flow.names
        self.imported = flow.imports.used_in(flow.tree.source)
        self.imported_words = frozenset(each.member or each.name for each in self.imported)
        library_words = {*names.modules, *names.globals, *names.distinctive, *names.wrapper_words}
        library_words.update(names.installed_in(flow.tree))
        self._words = {*library_words, names.ready_made, *self.imported_words}
        self.seeds = [seed for word in sorted(self._words) for seed in self._seeds(word)]
        # The expressions that can be a spawn function, a wrapper, or a module that holds one.
        self.references: dict[Node, None] = {}
        seeds = self.seeds
        while seeds:
            found = reach(flow, seeds, self._leads_to_spawn, names.members | self.imported_words)
            self.references |= dict.fromkeys(found)
            calls = (call for each in found if (call := call_of(each)) and call not in self.references)
            seeds = [call for call in calls if any(map(self._may_give_function, flow.invocations(call)))]

    @property
    def calls(self) -> list[Node]:
        """In order. Among them are all that spawn."""
        flow, calls = self._flow, set()
        for reference in self.references:
            if isinstance(reference.form, forms.Name | forms.Member) and not binder_of(reference):
                note_damaged_callee(reference)
            calls.update(calls_using(flow, reference))
            if isinstance(form := reference.parent.form, forms.Class) and reference in form.bases:
                calls.update(self._constructions(reference.parent, form))
        return sorted(calls if flow.shortcuts else calls.union(_every_call(flow)), key=lambda call: call.span)

    def _leads_to_spawn(self, value: Value) -> bool:
        flow = self._flow
        match value:
            case Partial():
                return any(self._leads_to_spawn(unedited(each)) for each in flow.force(value.target))
            case Constant(value=str(text)):  # on its way to `require` or to brackets
                return flow.language.module_path(text) in self._words
            case External(module=str()):
                whole = exports.member_of_module(flow, value, "default")
                return any(self._leads_to_spawn(each) for each in whole if not getattr(each, "module", None))
            case External(path=path):
                return flow.names.leads_to_api(path) or path.endswith("." + flow.names.ready_made)
            case Closure(node=function) if function.tree is not flow.tree:
                if any(function.start <= start < function.end for start in self._wrappers_beside(function)):
                    return True
                # A plain function may be a factory, or another name for a wrapper.
                return not class_around(function) and bool(
                    flow.imports.summary(function.tree.source.path).exports
                )
            case Instance(node=owner) if self.imported_words:
                runs = [
                    each
                    for name in (flow.language.constructor, "__call__")
                    for each in classes.methods(flow, value, name)
                ]
                libraries = [base for base in classes.bases(flow, owner) if type(base) is External]
                return any(map(self._leads_to_spawn, (*runs, *libraries)))
        return False

    def _wrappers_beside(self, function: Node) -> list[int]:
        """Where the wrappers of a function's module start."""
        return [each[0] for each in self._flow.imports.summary(function.tree.source.path).forwards]

    def _may_give_function(self, call: Invocation) -> bool:
        """Whether the result may lead to a spawn too: it has bound options, or is from a factory."""
        if type(call.target) is not Closure:
            return call.binds_options or type(call.target) is Instance
        function = call.target.node
        wrappers = self._wrappers_beside(function)
        return function.start not in wrappers or any(
            function.start < each < function.end for each in wrappers
        )

    def _seeds(self, word: str) -> Iterator[Node]:
        flow, tree = self._flow, self._flow.tree
        is_narrowed = flow.shortcuts and word in flow.names.modules and word not in self.imported_words
        for offset in self._module_mentions(word) if is_narrowed else tree.find(word, tree.root):
            node = tree.at(offset)
            note_damaged_mention(node, (offset, offset + len(word)))
            for above in node.ancestry()[:3]:
                if isinstance(form := above.form, forms.Import):
                    yield from self._bound_by(form, word)
                elif isinstance(form, forms.Literal | forms.Name | forms.Member):
                    yield above
                elif isinstance(form, forms.Mapping) and binder_of(above):
                    yield from (
                        entry.value for entry in form.entries if entry.span[0] <= offset < entry.span[1]
                    )

    def _bound_by(self, statement: forms.Import, word: str) -> Iterator[Node]:
        for name in statement.names:
            if isinstance(form := name.form, forms.Imported) and (
                word in form.specifier or word == form.member
            ):
                yield name
        if statement.star_from:
            tree = self._flow.tree
            library = self._flow.names.modules.get(word)
            for member in sorted(library.members) if library else ():
                yield from (
                    node for node in tree.nodes_of(member, tree.root) if isinstance(node.form, forms.Name)
                )

    def _constructions(self, subclass: Node, form: forms.Class) -> Iterator[Node]:
        """Where a subclass of `Popen`, or of a class that spawns, runs the constructor of its base."""
        constructor = self._flow.language.constructor
        callees = [access_at(node, constructor) for node in subclass.tree.nodes_of(constructor, subclass)]
        callees += subclass.tree.nodes_of("super", subclass)
        callees += self._flow.places.variable(form.name).reads if form.name else []
        return (call for callee in callees if callee and (call := call_of(callee)))


def _every_call(flow: Flow) -> Iterator[Node]:
    pending = [(raw, flow.tree.root) for part in flow.tree.parts() for raw in part.named_children]
    while pending:
        raw, parent = pending.pop()
        if raw.type not in flow.language.skipped_types:
            parent = parent.adopt(raw)
            if raw.type in _CALL_TYPES:
                yield parent
        pending += [(child, parent) for child in raw.named_children]
