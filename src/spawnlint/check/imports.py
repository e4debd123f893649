"""What a file's imports offer it, worked out from text wherever that is enough."""

import os
from typing import TYPE_CHECKING, NamedTuple

from spawnlint.catalog.helper import is_helper
from spawnlint.check.prefilter import language_of, may_spawn
from spawnlint.check.prefilter.imported import named_in, used_in
from spawnlint.check.prefilter.javascript import may_guard_kill
from spawnlint.check.summaries import UNKNOWN, Summaries, Summarised
from spawnlint.modules.disk import Disk
from spawnlint.modules.graph import ImportGraph, may_pass_on, specifiers_in
from spawnlint.modules.summary import NOTHING, WHOLE_MODULE, Export
from spawnlint.project.generated import names_its_source, own_text_shows_generated
from spawnlint.settings import Settings
from spawnlint.source.decode import is_wide
from spawnlint.source.kinds import KINDS

if TYPE_CHECKING:
    from spawnlint.check.analyses import Analyses

LAYOUT = ""  # among the modules that an analysis used: it resolved an import that no scan had seen


class Scan(NamedTuple):
    """What a file's text shows without a parser."""

    language: str = ""
    specifiers: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()  # the project's files that they resolve to
    may_spawn: bool = False  # or guards a kill
    may_pass_on: bool = False  # every name of one of its imports
    is_followed: bool = False  # generated code and the helper are not looked into
    is_ordinary: bool = False  # and it is neither in UTF-16 nor perhaps compiled


class _Taken(NamedTuple):
    """Of the exports that a file's imports offer, those that it names, and those that it may call."""

    offered: frozenset[Export]
    named: frozenset[Export]
    used: frozenset[Export]


_NONE_TAKEN = _Taken(frozenset(), frozenset(), frozenset())


class Imports:
    """The scans and summaries that follow from one value of the settings that can change them."""

    def __init__(self, disk: Disk, graph: ImportGraph, settings: Settings, skips_plain_calls: bool) -> None:
        self.disk, self.graph, self.settings, self.skips_plain_calls = (
            disk,
            graph,
            settings,
            skips_plain_calls,
        )
        self.scans: dict[str, Scan] = {}
        self.summaries = Summaries(self._followed_imports, self._may_spawn, self._summarise)
        self._taken: dict[str, _Taken] = {}
        self._analyses: Analyses | None = None

    @property
    def analyses(self) -> "Analyses":
        if self._analyses is None:
            from spawnlint.check.analyses import Analyses  # many runs never load the parser

            self._analyses = Analyses(self)
        return self._analyses

    def scan(self, path: str, kind: str | None = None) -> Scan:
        if (scan := self.scans.get(path)) is None:
            kind = kind or KINDS.get(path[path.rfind(".") :])
            data = kind and self.disk.read(path)
            scan = self.scans[path] = self._scan(path, kind, data) if kind and data else Scan()
        return scan

    def _scan(self, path: str, kind: str, data: bytes) -> Scan:
        language = language_of(kind)
        specifiers = tuple(specifiers_in(language, code_of(kind, data)))
        is_direct = not self.settings.shortcuts or may_spawn(
            kind, data, self.settings, self.skips_plain_calls
        )
        is_followed = not own_text_shows_generated(path, data) and not (is_direct and is_helper(data))
        return Scan(
            language,
            specifiers,
            self.graph.files(language, path, specifiers),
            is_direct or (language != "python" and may_guard_kill(data)),
            may_pass_on(path, data),
            is_followed,
            is_followed and not names_its_source(path, data) and not is_wide(data),
        )

    def is_plainly_clean(self, path: str, kind: str) -> bool:
        """Most files are, and many are scanned already, as another's import."""
        scan = self.scan(path, kind)
        if not scan.is_ordinary or scan.may_spawn:
            return False
        return not (scan.imports if kind == "notebook" else self._taken_by(path, scan).used)

    def used_in(self, path: str, language: str, data: bytes) -> frozenset[Export]:
        """The exports of its imports that a text may reach a spawn by. It need not be what is saved."""
        if (scan := self.scans.get(path)) and self.disk.read(path) == data:
            return self._taken_by(path, scan).used
        specifiers = tuple(specifiers_in(language, data))
        scan = Scan(language, specifiers, self.graph.files(language, path, specifiers))
        return self._taken_from(self._offered_to(path, scan), data).used

    def _taken_by(self, path: str, scan: Scan) -> _Taken:
        if not (offered := self._offered_to(path, scan)):
            return _NONE_TAKEN
        if (taken := self._taken.get(path)) is None or taken.offered != offered:
            taken = self._taken[path] = self._taken_from(offered, self.disk.read(path) or b"")
        return taken

    def _taken_from(self, offered: frozenset[Export], data: bytes) -> _Taken:
        named = named_in(data, offered)
        return _Taken(offered, named, used_in(data, named, self.skips_plain_calls))

    def _offered_to(self, path: str, scan: Scan) -> frozenset[Export]:
        offered, summary_of = NOTHING.exports, self.summaries.of
        for imported in scan.imports:
            if not (exports := summary_of(imported).exports):
                continue
            if wholes := [each for each in exports if each.name == WHOLE_MODULE]:
                names = [
                    each
                    for each in scan.specifiers
                    if self.graph.files(scan.language, path, [each]) == (imported,)
                ]
                exports = exports.difference(wholes).union(
                    each._replace(name=name) for each in wholes for name in names
                )
            offered = offered | exports if offered else exports
        return offered

    def _followed_imports(self, path: str) -> tuple[str, ...]:
        scan = self.scan(path)
        return scan.imports if scan.is_followed else ()

    def _may_spawn(self, path: str) -> bool:
        return self.scan(path).may_spawn

    def _summarise(self, path: str, before: Summarised) -> Summarised:
        scan = self.scan(path)
        if not scan.is_followed:
            return UNKNOWN
        (_, named, exports), own, used = self._taken_by(path, scan), before.own, before.used
        if not (scan.may_spawn or exports):
            own, used = NOTHING, frozenset()
        elif before.inputs != self._inputs(exports, used):
            own, used = self.analyses.summarise(path)
        is_offered_more = scan.may_pass_on and self._offered_to(path, scan)
        passed_on = (
            self.graph.passed_on_by(scan.language, path, self.disk.read(path) or b"")
            if is_offered_more
            else ()
        )
        summary = own._replace(
            exports=own.exports.union(named, *(self.summaries.of(each).exports for each in passed_on))
        )
        return Summarised(summary, own, used, self._inputs(exports, used))

    def _inputs(self, exports: frozenset[Export], used: frozenset[str]) -> object:
        modules = self.summaries.modules
        forwards = {path: modules.get(path, UNKNOWN).own.forwards for path in used}
        return frozenset(map(tuple, exports)), {path: each for path, each in forwards.items() if each}

    def catch_up(self, changed: set[str], has_layout_changed: bool) -> tuple[set[str], set[str]]:
        """Follows changes. Gives the modules that an analysis, and those that an importer, sees anew."""
        touched = set(changed)
        if has_layout_changed:
            files, scans = self.graph.files, self.scans.items()
            touched.update(
                path
                for path, each in scans
                if each.specifiers and files(each.language, path, each.specifiers) != each.imports
            )
            touched.add(LAYOUT)
        for path in touched:
            self.scans.pop(path, None)
            self._taken.pop(path, None)
        if self._analyses:
            self._analyses.forget(touched)
        before = dict(self.summaries.modules)
        self.summaries.redo(touched)
        pairs = [(path, each.summary, self.summaries.modules[path].summary) for path, each in before.items()]
        touched.update(path for path, old, new in pairs if old.forwards != new.forwards)
        reoffered = {path for path, old, new in pairs if old.exports != new.exports}
        for path in changed:
            if not os.path.exists(path):
                self.scans.pop(path, None)
                self.summaries.modules.pop(path, None)
        return touched | reoffered, reoffered


def code_of(kind: str, data: bytes) -> bytes:
    """In a notebook, JSON's escapes and quotes hide where an import ends."""
    return data.replace(b"\\n", b"\n").replace(b'"', b"\n") if kind == "notebook" else data
