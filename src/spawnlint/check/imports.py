"""The project's other files, as the check of one file sees them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from stringzilla import contains

from spawnlint.catalog.helper import is_helper
from spawnlint.check.prefilter import language_of, may_spawn
from spawnlint.check.prefilter.imported import named_in, used_in
from spawnlint.check.prefilter.javascript import may_guard_kill
from spawnlint.check.prefilter.plain_calls import Skips, skips_with
from spawnlint.check.summaries import Module, Summaries
from spawnlint.modules.disk import Disk
from spawnlint.modules.graph import ImportGraph
from spawnlint.modules.summary import NOTHING, WHOLE_MODULE, Export, Summary
from spawnlint.project.generated import text_shows_generated
from spawnlint.rules import DEFAULT_CODES
from spawnlint.settings import Settings
from spawnlint.source.kinds import KINDS

if TYPE_CHECKING:
    from spawnlint.check.analyses import Analyses


class Workspace:
    """What the files of one run share. It takes the disk to stand still."""

    def __init__(self, disk: Disk | None = None) -> None:
        self.disk = disk or Disk()
        self.graph = ImportGraph(self.disk)
        self._imports: dict[object, Imports] = {}

    def imports_with(self, settings: Settings) -> Imports:
        key = settings.wrappers, settings.shortcuts
        if key not in self._imports:
            self._imports[key] = Imports(
                self, Settings(DEFAULT_CODES, settings.wrappers, shortcuts=settings.shortcuts)
            )
        return self._imports[key]

    def may_hold_finding(self, path: str, kind: str, data: bytes, settings: Settings) -> bool:
        """`kind` is a language, or a kind of file."""
        if not settings.shortcuts or may_spawn(kind, data, settings, skips_with(settings.codes, Skips.ALL)):
            return True
        if "SPW002" in settings.codes and contains(data, b"spawnlint:"):
            return True
        if kind == "notebook":  # JSON's escapes hide where an import ends
            data = data.replace(b"\\n", b"\n")
        language = language_of(kind)
        if language != "python" and may_guard_kill(data):
            return True
        return bool(self.imports_with(settings).used_in(path, language, data))


class Imports:
    """The summaries that follow from one value of the settings that can change them."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self.disk, self.graph, self.settings = workspace.disk, workspace.graph, settings
        self.summaries = Summaries(self._scan, self._summarise)
        self._analyses: Analyses | None = None

    @property
    def analyses(self) -> Analyses:
        if self._analyses is None:
            from spawnlint.check.analyses import Analyses  # most runs never load the parser

            self._analyses = Analyses(self)
        return self._analyses

    def used_in(self, path: str, language: str, data: bytes) -> frozenset[Export]:
        """The exports of its imports that a file may reach a spawn by."""
        return used_in(
            data, self._named_in(path, language, data, self.graph.imported_by(language, path, data))
        )

    def _named_in(self, path: str, language: str, data: bytes, imports: tuple[str, ...]) -> frozenset[Export]:
        offered: set[Export] = set()
        for imported in imports:
            exports = self.summaries.of(imported).exports
            offered |= exports
            for whole in (each for each in exports if each.name == WHOLE_MODULE):
                specifiers = self.graph.specifiers_for(language, path, data, imported)
                offered.remove(whole)
                offered.update(Export(specifier, whole.member) for specifier in specifiers)
        return named_in(data, offered) if offered else frozenset()

    def text_of(self, path: str) -> tuple[str, bytes] | None:
        """A module's kind and bytes. Generated code and the helper are not followed into."""
        kind = KINDS.get(os.path.splitext(path)[1])
        data = kind and self.disk.read(path)
        return (
            (kind, data)
            if kind and data and not is_helper(data) and not text_shows_generated(path, data)
            else None
        )

    def _scan(self, path: str) -> Module:
        if not (text := self.text_of(path)):
            return Module("", (), False)
        kind, data = text
        language = language_of(kind)
        is_direct = not self.settings.shortcuts or may_spawn(kind, data, self.settings, Skips.FIXED_COMMANDS)
        return Module(language, self.graph.imported_by(language, path, data), is_direct)

    def _summarise(self, path: str, module: Module) -> tuple[Summary, frozenset[str]]:
        if not (data := self.disk.read(path)):
            return NOTHING, frozenset()
        named = self._named_in(path, module.language, data, module.imports)
        exports, used = used_in(data, named), module.used

        def seen() -> object:
            known = self.summaries.modules
            return exports, {
                each: known[each].own.forwards for each in used if each in known and known[each].own.forwards
            }

        if (module.may_spawn or exports) and module.seen != seen():
            module.own, used = self.analyses.summarise(path)
            module.seen = seen()
        passed_on = (
            self.summaries.of(each).exports for each in self.graph.passed_on_by(module.language, path, data)
        )
        return module.own._replace(exports=module.own.exports.union(named, *passed_on)), used
