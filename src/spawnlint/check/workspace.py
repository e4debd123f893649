"""What the checks of many files share: the disk, the import graph and the summaries."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from stringzilla import contains

from spawnlint.check.imports import LAYOUT, Imports, code_of
from spawnlint.check.prefilter import language_of, may_spawn
from spawnlint.check.prefilter.javascript import may_guard_kill
from spawnlint.modules.disk import Disk
from spawnlint.modules.graph import ImportGraph
from spawnlint.rules import DEFAULT_CODES
from spawnlint.settings import Settings

if TYPE_CHECKING:
    from spawnlint.source.text import Source

Variant = tuple[tuple[tuple[str, str], ...], bool, bool]  # of the settings, what a summary can depend on
Outdated = dict[Variant, tuple[set[str], set[str]]]  # see `Imports.catch_up`


def variant_of(settings: Settings) -> Variant:
    # An opt-in rule may report any call, so none can be passed over as plain.
    return settings.wrappers, settings.shortcuts, settings.shortcuts and settings.codes <= DEFAULT_CODES


class Workspace:
    """It takes the disk to stand still, until `catch_up`."""

    def __init__(self, disk: Disk | None = None) -> None:
        self.disk = disk or Disk()
        self.graph = ImportGraph(self.disk)
        self.variants: dict[Variant, Imports] = {}
        self._by_settings: dict[Settings, Imports] = {}
        self.used: frozenset[str] = frozenset()  # the modules that the last check looked into

    def imports_with(self, settings: Settings) -> Imports:
        if (imports := self._by_settings.get(settings)) is None:
            imports = self._by_settings[settings] = self.imports_for(variant_of(settings))
        return imports

    def imports_for(self, variant: Variant) -> Imports:
        if variant not in self.variants:
            wrappers, shortcuts, skips_plain_calls = variant
            settings = Settings(DEFAULT_CODES, wrappers, shortcuts=shortcuts)
            self.variants[variant] = Imports(self.disk, self.graph, settings, skips_plain_calls)
        return self.variants[variant]

    def may_hold_finding(self, path: str, kind: str, data: bytes, settings: Settings) -> bool:
        """`kind` is a language, or a kind of file."""
        imports, language = self.imports_with(settings), language_of(kind)
        if not settings.shortcuts or ("SPW002" in settings.codes and contains(data, b"spawnlint:")):
            return True
        if language != "python" and may_guard_kill(data):
            return True
        is_direct = may_spawn(kind, data, settings, imports.skips_plain_calls)
        if language == "python" or not (settings.is_test and imports.skips_plain_calls) or settings.wrappers:
            return is_direct or bool(imports.used_in(path, language, code_of(kind, data)))
        used = imports.used_in(path, language, data)
        if not (is_direct or used):
            return False
        from spawnlint.check.prefilter.tests import may_be_reported

        return may_be_reported(data, used)

    def catch_up(self, changed: set[str], has_layout_changed: bool) -> Outdated:
        if has_layout_changed:
            self.graph.forget()
        return {
            variant: each.catch_up(changed, has_layout_changed) for variant, each in self.variants.items()
        }

    def refresh(self, buffers: Mapping[str, bytes]) -> set[str]:
        """For a workspace that lives long: sees the disk anew, with unsaved text. Gives what has changed."""
        disk = self.disk
        edited = {path for path in {*buffers, *disk.buffers} if buffers.get(path) != disk.buffers.get(path)}
        disk.buffers = dict(buffers)
        changed, has_layout_changed = edited | disk.changed_files(), disk.has_layout_changed()
        outdated = self.catch_up(changed, has_layout_changed) if changed or has_layout_changed else {}
        return changed.union(*(touched for touched, _ in outdated.values()))

    def dependencies_of(self, source: Source) -> set[str]:
        """What `refresh` may give that calls for checking the last file again."""
        return {LAYOUT, *self.graph.imported_by(source.language, source.path, source.code), *self.used}
