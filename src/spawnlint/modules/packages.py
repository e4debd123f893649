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
        name = "/".join(parts[:length])
        if home := self._linked(package, name) or self._workspaces(package).get(name):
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
            # A bundler's output need not have been built, and mirrors `src` by convention.
            folder, _, below = target.removeprefix("./").partition("/")
            mirrored = os.path.join(package, "src", os.path.splitext(below)[0])
            yield from [mirrored, path] if folder == "dist" else [path, mirrored] if below else [path]

    def _linked(self, package: str, name: str) -> str | None:
        """The folder of a dependency that is given by its path."""
        for table in map(self._manifest(package).get, ("dependencies", "devDependencies")):
            version = table.get(name) if isinstance(table, dict) else None
            if isinstance(version, str) and version.startswith(("file:", "link:", "portal:")):
                return os.path.normpath(os.path.join(package, version.partition(":")[2]))
        return None

    def _find_nearest(self, folder: str, *names: str) -> str | None:
        above = self._disk.folders_above(folder)
        return next((each for each in above if any(name in self._disk.entries(each) for name in names)), None)

    def _read(self, folder: str, name: str) -> bytes:
        return (
            name in self._disk.entries(folder) and self._disk.manifest(os.path.join(folder, name))
        ) or b"{}"

    def _read_manifest(self, folder: str) -> dict[str, Any]:
        return parse_object(self._read(folder, "package.json")) or {}

    def _read_tsconfig(self, folder: str | None) -> dict[str, Any]:
        if not folder:
            return {}
        name = "tsconfig.json" if "tsconfig.json" in self._disk.entries(folder) else "jsconfig.json"
        path = os.path.join(folder, name)
        options = read_tsconfig(path, self._read_base) or {}
        raw = "paths" not in options and self._disk.manifest(path)
        # Vite's templates keep the options in files that tsconfig.json only refers to.
        for reference in _strings((parse_object(raw) or {}).get("references") if raw else None):
            if os.path.dirname(sibling := os.path.normpath(os.path.join(folder, reference))) == folder:
                options = (read_tsconfig(sibling, self._read_base) or {}) | options
        return options

    def _read_base(self, path: str) -> bytes | None:
        """A tsconfig may extend that of a workspace package, which need not be installed."""
        folder, _, specifier = path.replace(os.sep, "/").partition("/node_modules/")
        folder = os.path.normpath(folder + "/")
        package = specifier and self._disk.root_of(folder) and self._nearest(folder, "package.json")
        for name, home in self._workspaces(package).items() if package else ():
            if specifier.startswith(name + "/"):
                return self._disk.manifest(os.path.join(home, specifier[len(name) + 1 :]))
        return self._disk.manifest(path)

    def _find_workspaces(self, package: str) -> dict[str, str]:
        """The folder of each package that this one can import by name: itself, and those of its workspace."""
        is_top = package == self._disk.root_of(package)
        outer = (
            None if is_top else self._nearest(os.path.dirname(package), "package.json", "pnpm-workspace.yaml")
        )
        folders: list[str] = []
        for pattern in self._patterns(package):
            parts = [part for part in pattern.removeprefix("!").split("/") if part not in ("", ".")]
            matches = list(self._matching(package, parts))
            folders = (
                [each for each in folders if each not in matches] if pattern[:1] == "!" else folders + matches
            )
        names = ((self._manifest(folder).get("name"), folder) for folder in (*folders, package))
        own = {name: folder for name, folder in names if isinstance(name, str)}
        return self._workspaces(outer) | own if outer else own

    def _patterns(self, package: str) -> Iterator[str]:
        """The globs of a workspace's members, as npm, Yarn, Lerna and pnpm list them."""
        listed = self._manifest(package).get("workspaces")
        yield from _strings(listed.get("packages") if isinstance(listed, dict) else listed)
        if "lerna.json" in (entries := self._disk.entries(package)):
            yield from _strings((parse_object(self._read(package, "lerna.json")) or {}).get("packages"))
        if "pnpm-workspace.yaml" in entries:
            text = re.sub(
                "#.*", "", self._read(package, "pnpm-workspace.yaml").decode("utf-8-sig", "replace")
            )
            for block in re.findall(r"(?m)^packages:(.*(?:\n(?!\w).*)*)", text):
                yield from (item for item in re.findall(r"""[^\s,"'\[\]]+""", block) if item != "-")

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
    """Those in a list, or under the conditions of `exports`, but for declarations and browser builds."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending += [each for key, each in reversed(value.items()) if key != "browser"]
        elif isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, str) and not value.endswith((".d.ts", ".d.mts", ".d.cts")):
            yield value
