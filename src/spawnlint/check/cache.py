"""The findings and summaries of earlier runs, for as long as all that they rest on is unchanged."""

from __future__ import annotations

import marshal
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from spawnlint.check.outcome import CLEAN, Checked, Outcome, Skipped
from spawnlint.model import Edit, Finding, Fix, Label, Location
from spawnlint.modules.disk import Disk
from spawnlint.modules.stamps import UNSETTLED
from spawnlint.settings import Settings

if TYPE_CHECKING:
    from spawnlint.check.cache_file import CacheFile
    from spawnlint.check.workspace import Workspace


class Cache:
    """A run in which nothing has changed only compares stamps. It loads no summary, and no engine."""

    def __init__(self, file: CacheFile | None) -> None:
        self._file, self.disk = file, Disk()
        self._settings: dict[str, Any] = {}  # by path: those that its entry was made with
        self._entries: dict[str, Any] = {}  # by path, for the files that are not simply clean
        self._knowledge = marshal.dumps({})
        self._is_dirty, self._answer = False, cache(_answer)
        if saved := file and file.load():
            self.disk.stamps, self.disk.layout, self._settings, self._entries, self._knowledge = saved
            changed, has_layout_changed = self.disk.changed_files(), self.disk.has_layout_changed()
            if changed or has_layout_changed:
                self._drop_outdated(changed, has_layout_changed)

    @property
    def is_kept(self) -> bool:
        return self._file is not None

    @cached_property
    def workspace(self) -> Workspace:
        from spawnlint.check.knowledge import learn
        from spawnlint.check.workspace import Workspace

        self._is_dirty, workspace = True, Workspace(self.disk)
        learn(workspace, marshal.loads(self._knowledge))
        return workspace

    def _drop_outdated(self, changed: set[str], has_layout_changed: bool) -> None:
        from spawnlint.check.workspace import variant_of

        workspace = self.workspace
        scans = {variant: dict(each.scans) for variant, each in workspace.variants.items()}
        outdated, variant_for = workspace.catch_up(changed, has_layout_changed), cache(variant_of)
        for path, settings in list(self._settings.items()):
            variant = variant_for(_settings_from(settings))
            touched, reoffered = outdated.get(variant, (changed, set()))
            scan, entry = scans.get(variant, {}).get(path), self._entries.get(path)
            if (
                path in touched
                or (scan and not reoffered.isdisjoint(scan.imports))
                or (entry and not touched.isdisjoint(entry[1]))
            ):
                del self._settings[path]
                self._entries.pop(path, None)

    def get(self, path: str, settings: Settings) -> Outcome | None:
        if self._settings.get(path) != settings:
            return None
        if not (entry := self._entries.get(path)):
            return []
        outcome, _, questions = entry
        if any(self._answer(method, arguments) != answer for method, arguments, answer in questions):
            return None
        return Skipped(outcome) if isinstance(outcome, int) else list(map(_finding_from, outcome))

    def put(self, path: str, settings: Settings, checked: Checked) -> None:
        self._is_dirty = True
        self._settings[path] = _plain_settings(settings)
        self._entries.pop(path, None)
        outcome = checked.outcome
        if not isinstance(outcome, Skipped) and any(
            each.code == "SPW001" and not each.labels for each in outcome
        ):
            del self._settings[path]  # a file that could not be read may be readable next time
        elif checked != CLEAN:
            self._entries[path] = (
                outcome.value if isinstance(outcome, Skipped) else _plain(outcome),
                *checked[1:],
            )

    def learn_from_worker(self, learnt: bytes | None) -> None:
        from spawnlint.check.knowledge import learn

        if learnt is None:  # it died, so nothing tells what its findings rest on
            self._file = None
            return
        stamps, layout, knowledge = marshal.loads(learnt)
        # Two processes may have seen a file before and after an edit.
        for path, stamp in stamps.items():
            if self.disk.stamps.setdefault(path, stamp) != stamp:
                self.disk.stamps[path] = UNSETTLED
        for key, seen in layout.items():
            if self.disk.layout.setdefault(key, seen)[1] != seen[1]:
                self._file = None
        learn(self.workspace, knowledge)

    def save(self) -> None:
        if self._file and self._is_dirty:
            from spawnlint.check.knowledge import knowledge_of

            knowledge = marshal.dumps(knowledge_of(self.workspace))
            self._file.save((self.disk.stamps, self.disk.layout, self._settings, self._entries, knowledge))


def _answer(method: str, arguments: tuple[object, ...]) -> object:
    from spawnlint.check.surroundings import answer_to

    return answer_to(method, arguments)


# One object for equal settings keeps the file small, and quick to load.
_plain_settings = cache(lambda settings: tuple(settings))
_settings_from = cache(Settings._make)


def _plain(value: Any) -> Any:
    return tuple(map(_plain, value)) if isinstance(value, tuple | list) else value


def _finding_from(plain: Any) -> Finding:
    path, where, *texts, labels, fingerprint, fix, held_back, older = plain
    if fix:
        edits = tuple(Edit(span, Location(*at), *rest) for span, at, *rest in fix[2])
        fix = Fix(*fix)._replace(edits=edits)
    labels = tuple(Label(Location(*at), *rest) for at, *rest in labels)
    return Finding._make((path, Location(*where), *texts, labels, fingerprint, fix, held_back, older))
