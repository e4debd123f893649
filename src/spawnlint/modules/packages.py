"""Where `tsconfig.json` and `package.json` send an import that is not a relative path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from spawnlint.modules.disk import FOLDER, Disk
from spawnlint.source.jsonc import parse_object
from spawnlint.source.tsconfig import read_tsconfig

_DEEPEST_WORKSPACE = 4  # folders that a `**` may stand for


class Packages:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._manifest, self._tsconfig = cache(self._read_manifest), cache(self._read_tsconfig)
        self._nearest, self._workspaces = cache(self._find_nearest), cache(self._find_workspaces)

    def targets(self, folder: str, specifier: str) -> Iterator[str]:
        """The paths that a specifier may stand for, best first. They may lack an extension."""
        options = self._tsconfig(self._nearest(folder, "tsconfig.json", "jsconfig.json"))
        if paths := options.get("paths"):
            yield from _mapped(paths, specifier)
        if base := options.get("baseUrl"):
            yield os.path.normpath(os.path.join(base, specifier))
        if not (package := self._nearest(folder, "package.json")):
            return
        if specifier.startswith("#"):
            yield from self._within(package, _mapped(self._manifest(package).get("imports"), specifier))
            return
        parts = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        if home := self._workspaces(package).get("/".join(parts[:length])):
            yield from self.entry_points(home, "/".join([".", *parts[length:]]))

    def entry_points(self, package: str, subpath: str) -> Iterator[str]:
        manifest = self._manifest(package)
        exports = manifest.get("exports")
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": [manifest.get("source"), exports, manifest.get("module"), manifest.get("main")]}
        yield from self._within(package, iter([*_mapped(exports, subpath), subpath, f"src/{subpath}"]))

    def sources_of(self, built: str) -> Iterator[str]:
        """What a file in a tsconfig's `outDir` is compiled from."""
        project = self._nearest(os.path.dirname(built), "tsconfig.json")
        options = self._tsconfig(project)
        if project and (out := options.get("outDir")) and built.startswith(os.path.join(out, "")):
            roots = [options["rootDir"]] if "rootDir" in options else [project, os.path.join(project, "src")]
            yield from (root + built[len(out) :] for root in roots)

    def _within(self, package: str, targets: Iterator[str]) -> Iterator[str]:
        for target in targets:
            path = os.path.normpath(os.path.join(package, target))
            yield from self.sources_of(path)
            yield path

    def _find_nearest(self, folder: str, *names: str) -> str | None:
        above = self._disk.folders_above(folder)
        return next((each for each in above if any(name in self._disk.entries(each) for name in names)), None)

    def _read_manifest(self, folder: str) -> dict[str, Any]:
        raw = "package.json" in self._disk.entries(folder) and self._disk.manifest(
            f"{folder}{os.sep}package.json"
        )
        return (raw and parse_object(raw)) or {}

    def _read_tsconfig(self, folder: str | None) -> dict[str, Any]:
        if not folder:
            return {}
        name = "tsconfig.json" if "tsconfig.json" in self._disk.entries(folder) else "jsconfig.json"
        return read_tsconfig(os.path.join(folder, name), self._disk.manifest) or {}

    def _find_workspaces(self, package: str) -> dict[str, str]:
        """The folder of each package that this one can import by name: itself, and those of its workspace."""
        is_top = package == self._disk.root_of(package)
        outer = (
            None if is_top else self._nearest(os.path.dirname(package), "package.json", "pnpm-workspace.yaml")
        )
        folders = [each for pattern in self._patterns(package) for each in self._matching(package, pattern)]
        names = ((self._manifest(folder).get("name"), folder) for folder in (*folders, package))
        own = {name: folder for name, folder in names if isinstance(name, str)}
        return self._workspaces(outer) | own if outer else own

    def _patterns(self, package: str) -> Iterator[list[str]]:
        listed = self._manifest(package).get("workspaces")
        listed = listed.get("packages") if isinstance(listed, dict) else listed
        if "pnpm-workspace.yaml" in self._disk.entries(package):
            text = (self._disk.manifest(os.path.join(package, "pnpm-workspace.yaml")) or b"").decode(
                errors="replace"
            )
            listed = re.findall(r"""(?m)^\s*-\s*["']?([^"'\s#]+)""", text)
        for pattern in _strings(listed):
            yield [part for part in pattern.split("/") if part not in ("", ".")]

    def _matching(self, folder: str, pattern: list[str]) -> Iterator[str]:
        from fnmatch import fnmatchcase

        if not pattern:
            yield folder
        elif pattern[0] == "**":
            for depth in range(_DEEPEST_WORKSPACE):
                yield from self._matching(folder, ["*"] * depth + pattern[1:])
        else:
            for name, kind in sorted(self._disk.entries(folder).items()):
                if kind == FOLDER and name not in ("node_modules", ".git") and fnmatchcase(name, pattern[0]):
                    yield from self._matching(os.path.join(folder, name), pattern[1:])


def _mapped(table: object, specifier: str) -> Iterator[str]:
    """The targets of the best key in a table such as `paths` or `exports`, where a key may hold one `*`."""
    if not isinstance(table, Mapping):
        return
    if specifier in table:
        yield from _strings(table[specifier])
        return
    for key in sorted((key for key in table if "*" in key), key=lambda key: -key.index("*")):
        start, _, end = key.partition("*")
        if specifier.startswith(start) and specifier[len(start) :].endswith(end):
            middle = specifier[len(start) : len(specifier) - len(end)]
            yield from (target.replace("*", middle) for target in _strings(table[key]))
            return


def _strings(value: object) -> Iterator[str]:
    """Those in a list, or under any of the conditions of `exports`. Declarations hold no code."""
    if isinstance(value, str) and not value.endswith((".d.ts", ".d.mts", ".d.cts")):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
