"""Keeping the summary of each module in step with those of the modules that it imports."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable

from spawnlint.modules.summary import NOTHING, Summary

_MOST_ROUNDS = 20  # for one module in an import cycle; each round carries a wrapper one step round it


class Module:
    __slots__ = ("imports", "language", "may_spawn", "own", "rank", "seen", "summary", "used")

    def __init__(self, language: str, imports: tuple[str, ...], may_spawn: bool) -> None:
        self.language, self.imports, self.may_spawn = language, imports, may_spawn
        self.rank = 0  # after its imports, but for those in a cycle with it
        self.summary = NOTHING
        self.own = NOTHING  # without what it only passes on
        self.used: frozenset[str] = frozenset()  # the modules that were looked into for the summary
        self.seen: object = None  # all that it rests on of other summaries


class Summaries:
    """A worklist over the import graph. Only a module that spawns, or names an imported wrapper, is parsed.

    `scan` reads a module's imports from its text. `summarise` analyses one, and may ask for more summaries.
    """

    def __init__(
        self,
        scan: Callable[[str], Module],
        summarise: Callable[[str, Module], tuple[Summary, frozenset[str]]],
    ) -> None:
        self._scan, self._summarise = scan, summarise
        self.modules: dict[str, Module] = {}
        self._dependents: dict[str, set[str]] = defaultdict(set)
        self._stale: list[tuple[int, str]] = []
        self._queued: set[str] = set()
        self._ranked = 0
        self._is_settling = False

    def of(self, path: str) -> Summary:
        if path not in self.modules:
            self._add(path)
            self._settle()
        return self.modules[path].summary

    def _add(self, path: str) -> None:
        modules = self.modules
        module = modules[path] = self._scan(path)
        stack = [(path, module, iter(module.imports))]
        while stack:
            path, module, imports = stack[-1]
            for imported in imports:
                self._dependents[imported].add(path)
                if imported not in modules:
                    inner = modules[imported] = self._scan(imported)
                    stack.append((imported, inner, iter(inner.imports)))
                    break
            else:
                stack.pop()
                self._ranked = module.rank = self._ranked + 1
                if module.may_spawn or any(modules[each].summary.exports for each in module.imports):
                    self._queue(path)

    def _queue(self, path: str) -> None:
        if path not in self._queued:
            self._queued.add(path)
            heapq.heappush(self._stale, (self.modules[path].rank, path))

    def _settle(self) -> None:
        if self._is_settling:
            return  # the module being analysed is looked at again if this one's summary changes
        self._is_settling, rounds = True, Counter[str]()
        try:
            while self._stale:
                path = heapq.heappop(self._stale)[1]
                self._queued.remove(path)
                module = self.modules[path]
                summary, module.used = self._summarise(path, module)
                for used in module.used:
                    self._dependents[used].add(path)
                rounds[path] += 1
                if summary != module.summary and rounds[path] <= _MOST_ROUNDS:
                    module.summary = summary
                    for dependent in self._dependents[path] - {path}:
                        self._queue(dependent)
        finally:
            self._is_settling = False
