"""Keeping the summary of each module in step with those of the modules that it imports."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from spawnlint.modules.summary import NOTHING, Summary

_MOST_ROUNDS = 20  # for one module in an import cycle; each round carries a wrapper one step round it


class Summarised(NamedTuple):
    summary: Summary = NOTHING
    own: Summary = NOTHING  # the part that took an analysis, without the exports that are only passed on
    used: frozenset[str] = frozenset()  # the modules that the analysis looked into
    inputs: object = None  # all that it took from other summaries; None if it has not been made


UNKNOWN = Summarised()


class Summaries:
    """A worklist over the import graph, on which a module comes after its imports where cycles allow."""

    def __init__(
        self,
        imports_of: Callable[[str], tuple[str, ...]],
        may_spawn: Callable[[str], bool],
        summarise: Callable[[str, Summarised], Summarised],
    ) -> None:
        self._imports_of, self._may_spawn, self._summarise = imports_of, may_spawn, summarise
        self.modules: dict[str, Summarised] = {}
        self._ranks: dict[str, int] = {}
        self._dependents: dict[str, set[str]] = defaultdict(set)
        self._stale: list[tuple[int, str]] = []
        self._queued: set[str] = set()
        self._is_settling = False

    def of(self, path: str) -> Summary:
        if path not in self.modules:
            self._add(path)
            self._settle()
        return self.modules[path].summary

    def redo(self, changed: set[str]) -> None:
        """After the text, or the imports, of some files have changed."""
        modules = self.modules
        stale = [
            path for path, each in modules.items() if path in changed or not changed.isdisjoint(each.used)
        ]
        for path, module in modules.items() if stale and len(self._ranks) < len(modules) else ():
            self._ranks.setdefault(path, len(self._ranks))  # these came from the cache
            self._note_dependencies(
                path, module.used if path in changed else (*self._imports_of(path), *module.used)
            )
        for path in stale:
            modules[path] = modules[path]._replace(inputs=None)
            self._queue(path)
        for path in stale:
            self._note_dependencies(path, self._imports_of(path))
            for imported in self._imports_of(path):
                if imported not in modules:
                    self._add(imported)
        self._settle()

    def _add(self, path: str) -> None:
        modules = self.modules
        modules[path] = UNKNOWN
        stack = [(path, iter(self._imports_of(path)))]
        while stack:
            path, imports = stack[-1]
            for imported in imports:
                self._dependents[imported].add(path)
                if imported not in modules:
                    modules[imported] = UNKNOWN
                    stack.append((imported, iter(self._imports_of(imported))))
                    break
            else:
                stack.pop()
                self._ranks[path] = len(self._ranks)
                if self._may_spawn(path) or any(
                    modules[each].summary.exports for each in self._imports_of(path)
                ):
                    self._queue(path)

    def _note_dependencies(self, path: str, dependencies: Iterable[str]) -> None:
        for dependency in dependencies:
            self._dependents[dependency].add(path)

    def _queue(self, path: str) -> None:
        if path not in self._queued:
            self._queued.add(path)
            heapq.heappush(self._stale, (self._ranks[path], path))

    def _settle(self) -> None:
        if self._is_settling or not self._stale:
            return  # the module being analysed is looked at again if this one's summary changes
        self._is_settling, rounds, put_off = True, Counter[str](), set[str]()
        try:
            while self._stale:
                path = heapq.heappop(self._stale)[1]
                if path not in put_off and not self._queued.isdisjoint(self._imports_of(path)):
                    # In a cycle: what it imports may yet change, and it would be analysed again.
                    put_off.add(path)
                    self._ranks[path] += len(self._ranks) * len(self._imports_of(path))
                    heapq.heappush(self._stale, (self._ranks[path], path))
                    continue
                self._queued.remove(path)
                before = self.modules[path]
                after = self.modules[path] = self._summarise(path, before)
                self._note_dependencies(path, after.used)
                rounds[path] += 1
                if after.summary != before.summary and rounds[path] <= _MOST_ROUNDS:
                    for dependent in self._dependents[path] - {path}:
                        self._queue(dependent)
        finally:
            self._is_settling = False
