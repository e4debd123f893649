"""Applying the fixes of a run: to files, to standard input, or as a patch."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from spawnlint.check.files import check_bytes
from spawnlint.check.scripts import ImportedStreamNeeds
from spawnlint.check.surroundings import SURROUNDINGS
from spawnlint.check.workspace import Workspace
from spawnlint.fix import diff
from spawnlint.fix.draft import Draft, Refused, wraps
from spawnlint.fix.helper_files import is_helper_file
from spawnlint.fix.helper_text import private_copies
from spawnlint.fix.sharing import helper_for, new_test_helpers
from spawnlint.fix.supply import Supply
from spawnlint.fix.writing import require_writable, write_atomically
from spawnlint.model import Finding, Fix
from spawnlint.modules.disk import is_inside
from spawnlint.project.reading import read_or_none
from spawnlint.report import relative
from spawnlint.signals import uninterrupted
from spawnlint.source.decode import Undecodable, load
from spawnlint.source.kinds import kind_of

if TYPE_CHECKING:
    from spawnlint.settings import Settings
    from spawnlint.source.text import Source

_MOST_PASSES = 10
_ByFile = dict[Hashable, list[Finding]]
_Plan = tuple[Draft, list[Finding], dict[str, list[Finding]]]


class Outcome:
    def __init__(self, text: bytes) -> None:
        self.remaining: list[Finding] = []
        self.fixed = 0
        self.failures: list[str] = []
        self.diff = b""
        self.text = text  # standard input, fixed
        self.created: list[str] = []
        self.edited_for_callers: list[str] = []
        self.copied_into: list[Source] = []
        self.replaced_copies = 0


def read_source(path: str, text: bytes | None = None) -> Source:
    """A file, or standard input under its name, that can be written back without loss."""
    raw = read_or_none(path) if text is None else text
    if raw is None or not (kind := kind_of(path, raw)):
        raise Refused("it has changed since it was read")
    source = load(path, kind, raw, on_disk=text is None)
    if source.encode(source.data) != raw:
        raise Refused("its encoding does not give back the same bytes")
    return source


class Fixer:
    def __init__(
        self,
        settings_for: Callable[[str], Settings],
        *,
        unsafe: bool = False,
        write: bool = True,
        stdin: tuple[str, bytes] | None = None,
        folders: Sequence[str] = (),
        not_yet_known: Callable[[list[Finding]], list[Finding]] = list,
    ) -> None:
        """A helper is created only for files in the walked `folders`. `not_yet_known` is the baseline."""
        self._settings_for, self._unsafe, self._write, self._stdin = settings_for, unsafe, write, stdin
        self._folders, self._not_yet_known = folders, not_yet_known
        self._outcome = Outcome(stdin[1] if stdin else b"")
        self._risks: dict[Hashable, Fix] = {}
        self._workspace, self._reviewed = Workspace(), ImportedStreamNeeds().reviewed

    def run(self, findings: list[Finding], with_helper: Sequence[str] = ()) -> Outcome:
        """`with_helper` are the files of the run for which a helper is configured."""
        outcome, by_path, by_target = self._outcome, defaultdict(list), defaultdict(list)
        findings = list(map(self._reviewed, findings))
        self._risks = {_key(each.fix): each.fix for each in findings if each.fix and each.fix.risk}
        for finding in map(self._agreed, findings):
            by_path[finding.path].append(finding)
            if finding.fix and self._is_wanted(finding.fix):
                by_target[_identity(finding.fix.path)].append(finding)
        names, applied = defaultdict(list), set[Hashable]()
        for path in by_path:
            names[_identity(path)].append(path)
        # Nothing is written until all is planned, so that each check sees its imports as the first one did.
        plans = []
        for identity, draft in self._drafts(by_target, with_helper).items():
            with self._attempt(draft.original.path):
                plans.append(self._plan(draft, by_target[identity], names[identity]))
        for draft, ended, left in plans:
            with self._attempt(draft.original.path):
                if draft.source is not draft.original:
                    self._deliver(draft)
                    self._count(draft, ended)
                    applied.update(_key(each.fix) for each in ended if each.fix)
                    by_path |= left
        findings = [self._agreed(each) for found in by_path.values() for each in found]
        outcome.remaining = [each for each in findings if not (each.fix and _key(each.fix) in applied)]
        return outcome

    def _is_wanted(self, fix: Fix) -> bool:
        return self._unsafe or fix.safety == "safe"

    def _agreed(self, finding: Finding) -> Finding:
        """An edit of a wrapper is unsafe for all its callers if it is for one."""
        if not (fix := finding.fix):
            return finding
        if self._stdin and fix.path != self._stdin[0]:
            return finding._replace(fix=None, held_back=f"the fix belongs in {relative(fix.path)}")
        return finding._replace(fix=self._risks.get(_key(fix), fix))

    @contextmanager
    def _attempt(self, path: str) -> Iterator[None]:
        try:
            yield
        except (Refused, Undecodable, UnicodeError, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            self._outcome.failures.append(f"{relative(path)} was not fixed: {cause}")

    def _drafts(self, by_target: _ByFile, with_helper: Sequence[str]) -> dict[Hashable, Draft]:
        """A draft of each file that may change, which knows where its wrapper is to come from."""
        fixes = {identity: [each.fix for each in found if each.fix] for identity, found in by_target.items()}
        paths = {_identity(path): path for path in with_helper if _has_copy(path)}
        paths |= {identity: its_fixes[0].path for identity, its_fixes in fixes.items()}
        drafts, in_need = {}, []
        for identity, path in sorted(paths.items(), key=lambda item: item[1]):
            with self._attempt(path):
                draft = Draft(read_source(path, self._stdin and self._stdin[1]))
                is_walked = any(is_inside(path, folder) for folder in self._folders)
                draft.helper = helper_for(draft.tree, self._settings_for(path), may_create=is_walked)
                if is_walked and not draft.helper and any(map(wraps, fixes.get(identity, ()))):
                    if Supply(draft.tree, None, len(draft.source.data) - 1).is_new_copy:
                        in_need.append(draft)
                drafts[identity] = draft
        shared = new_test_helpers((draft.tree for draft in in_need), self._settings_for)
        for draft in in_need:
            draft.helper = shared.get(draft.original.path)
        return drafts

    def _plan(self, draft: Draft, findings: list[Finding], names: list[str]) -> _Plan:
        """Also gives the findings that are fixed, and those left under each of the file's `names`."""
        settings, ended = self._settings_for(draft.original.path), list[Finding]()
        for _ in range(_MOST_PASSES):
            fixes = {_key(each.fix): each.fix for each in findings if each.fix}
            done = set(map(_key, draft.apply(fixes.values())))
            ended += (each for each in findings if each.fix and _key(each.fix) in done)
            if settings.python_helper or settings.javascript_helper:
                draft.import_in_place_of_copies()
            left = {name: self._check_again(name, draft) for name in names}
            own = (each for name in names for each in left[name] if each.fix and each.fix.path == name)
            if not (findings := [each for each in own if each.fix and self._is_wanted(each.fix)]):
                break
        draft.verify()
        return draft, ended, left

    def _count(self, draft: Draft, ended: list[Finding]) -> None:
        outcome, original = self._outcome, draft.original
        outcome.fixed += len({(_identity(each.path), each.location, each.code) for each in ended})
        if any(each.fix and each.fix.path != each.path for each in ended):
            outcome.edited_for_callers.append(original.path)
        outcome.copied_into += [original] * draft.has_new_copy
        outcome.replaced_copies += draft.imports_helper and bool(private_copies(original))

    def _check_again(self, path: str, draft: Draft) -> list[Finding]:
        source = draft.source
        kind, raw = source.container or source.dialect, source.encode(source.data)
        settings = self._settings_for(path)
        found = check_bytes(path, kind, raw, settings, on_disk=source.on_disk, workspace=self._workspace)
        return list(map(self._reviewed, self._not_yet_known(found)))

    def _deliver(self, draft: Draft) -> None:
        outcome, path, helper = self._outcome, draft.original.path, draft.helper
        after = draft.source.encode(draft.source.data)
        is_new = draft.imports_helper and helper and helper.path not in outcome.created
        new_text = helper.new_text if helper and is_new else None
        if not self._stdin:
            require_writable(path)
        with uninterrupted():
            # The helper goes first and is never taken back, since another run may be importing it by now.
            if helper and new_text:
                if not self._write:
                    outcome.diff += diff.creation(helper.path, new_text)
                elif not os.path.lexists(helper.path):
                    write_atomically(helper.path, new_text.encode())
                elif not is_helper_file(helper.path):
                    raise Refused(f"{relative(helper.path)} is in the helper's way")
                outcome.created.append(helper.path)
            if not self._write:
                outcome.diff += diff.change(draft)
            elif self._stdin:
                outcome.text = after
            elif (now := read_or_none(path)) == draft.original.encode(draft.original.data):
                write_atomically(path, after)
            elif now != after:
                raise Refused("it has changed since it was read")


def _has_copy(path: str) -> bool:
    if b"spawnlint private copy" in (read_or_none(path) or b"") and not SURROUNDINGS.leaves_project(path):
        with suppress(Refused, Undecodable, UnicodeError):
            return not SURROUNDINGS.is_generated(read_source(path))
    return False


def _key(fix: Fix) -> Hashable:
    """The same for each finding that one edit of one file ends."""
    return _identity(fix.path), fix.checksum, fix.edits


def _identity(path: str) -> Hashable:
    """The same for each name of a file, also after we have replaced it."""
    if os.path.exists(path) and (status := os.stat(path)).st_nlink > 1:
        return status.st_dev, status.st_ino
    return os.path.realpath(path)
