"""Parsing and analysing the files of a run once each, be they checked, imported or both."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, TypeVar, cast

from spawnlint.check.imports import LAYOUT, Imports, Scan
from spawnlint.check.prefilter import module_mentions
from spawnlint.check.summaries import UNKNOWN
from spawnlint.dataflow.flow import Flow
from spawnlint.dataflow.solver import TooComplex
from spawnlint.facts.file import FileFacts
from spawnlint.modules.graph import exported_words
from spawnlint.modules.summary import NOTHING, Export, Summary
from spawnlint.source.decode import Undecodable, load
from spawnlint.source.kinds import KINDS
from spawnlint.syntax.languages import language_named
from spawnlint.syntax.tree import BadCut, Tree

if TYPE_CHECKING:
    from spawnlint.settings import Settings
    from spawnlint.source.text import Source

Result = TypeVar("Result")
_MOST_BYTES_KEPT = 2 << 20  # of source; its trees and values take some thirty times that
_DEEPEST_STACK = 4000
_LARGEST_IMPORT = 1 << 20  # a larger one may turn out too dense to parse, which is no fault of its importer


class Analyses:
    def __init__(self, imports: Imports) -> None:
        self.imports = imports
        self._trees: dict[str, Tree | None] = {}
        self._facts: dict[str, FileFacts] = {}
        self._badly_cut: set[str] = set()
        self._exported_words: dict[str, frozenset[bytes] | bytes | None] = {}
        self._star_imports: dict[Tree, list[tuple[str, str | None]]] = {}
        self._bytes_kept = self._depth = 0
        # A long function that keeps reassigning its variables is followed some thousands of frames deep.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_STACK))

    def run(self, work: Callable[[], Result]) -> Result:
        """Does one file's work, and again if a tree that it needed must be parsed whole."""
        if not self._depth and self._bytes_kept > _MOST_BYTES_KEPT:
            self._trees, self._facts, self._star_imports, self._bytes_kept = {}, {}, {}, 0
            gc.collect()
        self._depth += 1
        try:
            while True:
                try:
                    return work()
                except BadCut as cut:
                    self._badly_cut.add(cut.path)
                    self._trees.pop(cut.path, None)
                    self._facts.clear()
        finally:
            self._depth -= 1

    def forget(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._trees.pop(path, None)
            self._badly_cut.discard(path)
            self._exported_words.pop(path, None)
        self._facts, self._star_imports = {}, {}

    def summarise(self, path: str) -> tuple[Summary, frozenset[str]]:
        def work() -> tuple[Summary, frozenset[str]]:
            self._facts.pop(path, None)  # the summaries of its imports have changed
            facts = self.facts_of_module(path)
            return (facts.summary, modules_used_by(facts)) if facts else (NOTHING, frozenset())

        try:
            return self.run(work)
        except (TooComplex, RecursionError):  # checking the module itself reports that
            self._facts.pop(path, None)
            return NOTHING, frozenset()

    def facts_of_module(self, path: str) -> FileFacts | None:
        if path not in self._facts and (tree := self.tree(path)) and len(tree.code) < _LARGEST_IMPORT:
            self._facts[path] = self._new_facts(tree, self.imports.settings)
        if facts := self._facts.get(path):
            facts.flow.settings = self.imports.settings  # a check of it may have had others
        return facts

    def facts_of_checked(self, source: Source, settings: Settings) -> FileFacts:
        """`source` may differ from the file, as an editor's buffer does."""
        path = source.path
        if source.on_disk and not settings.is_test and path in self.imports.scans:
            self.imports.summaries.of(path)  # now, so that one analysis serves the check and the importers
        tree = self._trees.get(path)
        is_same = tree and tree.source.code == source.code and tree.source.on_disk == source.on_disk
        # Damage is noted as it is met, so an importer's visit would add to a file's own.
        if not tree or not is_same or tree.is_damaged:
            tree = self._trees[path] = self._parse(source)
            self._facts.pop(path, None)
        facts = self._facts.get(path) or self._new_facts(tree, settings)
        facts.flow.settings = settings
        return facts

    def release(self, facts: FileFacts) -> None:
        """Frees what a check needed, unless the file's importers may ask about its wrappers."""
        path = facts.flow.tree.source.path
        if not self.imports.summaries.modules.get(path, UNKNOWN).own.exports:
            self._facts.pop(path, None)
            facts.flow.forget()

    def tree(self, path: str) -> Tree | None:
        if path not in self._trees:
            kind = KINDS.get(os.path.splitext(path)[1])
            data = self.imports.disk.read(path) if self.imports.scan(path).is_followed else None
            try:
                self._trees[path] = self._parse(load(path, kind, data)) if kind and data else None
            except Undecodable:
                self._trees[path] = None
        return self._trees[path]

    def may_export(self, path: str, name: str) -> bool:
        if path not in self._exported_words:
            self._exported_words[path] = exported_words(path, self.imports.disk.read(path) or b"")
        words = self._exported_words[path]
        return words is None or name.encode(errors="replace") in words

    def star_imports(self, tree: Tree) -> list[tuple[str, str | None]]:
        """Each specifier, with its module. A barrel has hundreds, and many importers."""
        if tree not in self._star_imports:
            resolve = self.imports.graph.resolvers[tree.source.language].resolve
            folder, specifiers = os.path.dirname(tree.source.path), tree.language.star_imports(tree)
            self._star_imports[tree] = [(each, resolve(folder, each)) for each in specifiers]
        return self._star_imports[tree]

    def _parse(self, source: Source) -> Tree:
        self._bytes_kept += len(source.data)
        language, shortcuts = language_named(source.language), self.imports.settings.shortcuts
        return Tree(source, language, whole=source.path in self._badly_cut, shortcuts=shortcuts)

    def _new_facts(self, tree: Tree, settings: Settings) -> FileFacts:
        mentions = partial(
            module_mentions, tree.language.name, tree.code, skips_plain_calls=self.imports.skips_plain_calls
        )
        return FileFacts(Flow(tree, settings, _Window(self)), mentions, self.imports.skips_plain_calls)


class _Window:
    """`dataflow.exports.Imports` for one file. It notes each module that the file's analysis depends on."""

    def __init__(self, analyses: Analyses) -> None:
        self._analyses, self._imports = analyses, analyses.imports
        self.used: set[str] = set()

    def resolve(self, importer: Source, specifier: str) -> str | None:
        if specifier not in self._imports.scans.get(importer.path, Scan()).specifiers:
            self.used.add(LAYOUT)
        resolver = self._imports.graph.resolvers[importer.language]
        return resolver.resolve(os.path.dirname(importer.path), specifier)

    def submodule(self, importer: Source, package: str, name: str) -> str | None:
        self.used.add(LAYOUT)
        return self._imports.graph.resolvers[importer.language].submodule(package, name)

    def may_export(self, module: str, name: str) -> bool:
        self.used.add(module)
        return self._analyses.may_export(module, name)

    def star_imports_with(self, tree: Tree, name: str) -> list[str]:
        stars = self._analyses.star_imports(tree)
        return [specifier for specifier, module in stars if not module or self.may_export(module, name)]

    def tree(self, module: str) -> Tree | None:
        self.used.add(module)
        tree = self._analyses.tree(module)
        return tree if tree and len(tree.code) < _LARGEST_IMPORT else None

    def summary(self, module: str) -> Summary:
        self.used.add(module)
        return self._imports.summaries.of(module)

    def used_in(self, source: Source) -> frozenset[Export]:
        return self._imports.used_in(source.path, source.language, source.code)

    def imported_by(self, source: Source) -> tuple[str, ...]:
        return self._imports.graph.imported_by(source.language, source.path, source.code)


def modules_used_by(facts: FileFacts) -> frozenset[str]:
    return frozenset(cast(_Window, facts.flow.imports).used)


def depend_on(flow: Flow, modules: set[str]) -> None:
    cast(_Window, flow.imports).used |= modules
