"""Python's imports."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from functools import cache

from stringzilla import rfind

from spawnlint.modules.disk import FILE, FOLDER, Disk
from spawnlint.modules.python_roots import declared_roots

_STATEMENT = re.compile(
    rb"from\b[ \t]*+([\w.\x80-\xff]++)[ \t\\\r\n]++import[ \t]*+"
    rb"(\((?:[^)#]++|#[^\r\n]*+)*+|(?:[^\r\n#;\\]++|\\\r?\n)*+)"
)
_PLAIN_IMPORT = re.compile(rb"import (?<![\w.] import )((?:[\w.\x80-\xff, \t]++|\\\r?\n)++)")
_DYNAMIC_IMPORT = re.compile(rb"""import_module\(\s*["']([\w.]+)""")
_STANDARD = sys.stdlib_module_names


def specifiers(data: bytes) -> list[str]:
    """The modules that a text seems to import. In `from a import b`, `a.b` may be one too."""
    if (last := rfind(data, b"import")) < 0:
        return []
    end = last + 10_000
    imported = []
    for raw_module, listed in _STATEMENT.findall(data, 0, end):
        module = raw_module.decode(errors="replace")
        if module.partition(".")[0] not in _STANDARD:
            prefix = module if module[-1] == "." else module + "."
            imported += [module, *[prefix + name for name in _names(listed)]]
    for listed in (*_PLAIN_IMPORT.findall(data, 0, end), *_DYNAMIC_IMPORT.findall(data, 0, end)):
        for module in _names(listed):
            if module.partition(".")[0] not in _STANDARD:
                while module:  # `import a.b` also gives access to all of `a`
                    imported.append(module)
                    module = module.rpartition(".")[0]
    return imported


def passed_on(path: str, data: bytes) -> list[str]:
    """The modules whose every name a text may offer to its own importers."""
    if path.endswith("__init__.py"):
        return specifiers(data)
    return [
        module.decode(errors="replace") for module, listed in _STATEMENT.findall(data) if listed[:1] == b"*"
    ]


def _names(listed: bytes) -> list[str]:
    if b"#" in listed:
        listed = re.sub(rb"#[^\r\n]*", b"", listed)
    text = listed.decode(errors="replace").lstrip("(").replace("\\", " ")
    return [words[0] for item in text.split(",") if (words := item.split())]


class Resolver:
    def __init__(self, disk: Disk) -> None:
        self._disk, self._declared_roots = disk, cache(lambda folder: tuple(declared_roots(disk, folder)))
        self._search_paths: dict[str, tuple[str, ...]] = {}
        self._resolved: dict[tuple[object, str], str | None] = {}

    def resolve(self, folder: str, specifier: str) -> str | None:
        """The module's file or, for a namespace package, its folder."""
        is_relative = specifier[:1] == "."
        search_path = None if is_relative else self._search_paths.get(folder) or self._search_path(folder)
        key = search_path or folder, specifier
        if key not in self._resolved:
            self._resolved[key] = self._relative(folder, specifier) if is_relative else None
            if search_path and specifier.partition(".")[0] not in _STANDARD:
                self._resolved[key] = self._absolute(folder, search_path, specifier.split("."))
        return self._resolved[key]

    def submodule(self, package: str, name: str) -> str | None:
        """`package` is what `resolve` gave."""
        if package.endswith(".py") and os.path.basename(package) != "__init__.py":
            return None
        return self.resolve(os.path.dirname(package) if package.endswith(".py") else package, "." + name)

    def _relative(self, folder: str, specifier: str) -> str | None:
        name, top = specifier.lstrip("."), folder
        for _ in range(len(specifier) - len(name) - 1):
            top = os.path.dirname(top)
        return self._below(top, name.split(".") if name else [], folder)

    def _absolute(self, folder: str, search_path: tuple[str, ...], parts: list[str]) -> str | None:
        namespace = None  # as in Python, it counts only where no real module has the name
        for top in search_path:
            if (found := self._below(top, parts, folder)) and found.endswith(".py"):
                return found
            namespace = namespace or found
        return namespace

    def _below(self, top: str, parts: list[str], importing_folder: str) -> str | None:
        entries, path = self._disk.entries, top
        for index, part in enumerate(parts, 1):
            names = entries(path)
            is_folder = names.get(part, 0) & FOLDER
            if names.get(part + ".py", 0) & FILE and not (
                is_folder and self._is_package(path + os.sep + part)
            ):
                is_last = index == len(parts)
                return (
                    self._disk.own_file(path + os.sep + part + ".py", importing_folder) if is_last else None
                )
            if not is_folder:
                return None
            path += os.sep + part
        if self._is_package(path):
            return self._disk.own_file(os.path.join(path, "__init__.py"), importing_folder)
        return path

    def _is_package(self, folder: str) -> bool:
        return "__init__.py" in self._disk.entries(folder)

    def _search_path(self, folder: str) -> tuple[str, ...]:
        self._search_paths[folder] = tuple(dict.fromkeys(self._tops(folder)))
        return self._search_paths[folder]

    def _tops(self, folder: str) -> Iterator[str]:
        """The folders that may be on `sys.path` for a file: a script's own, and those that hold packages."""
        own = folder
        while self._is_package(folder) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        for above in self._disk.folders_above(folder):
            if not self._is_package(above):
                yield above
                if self._disk.entries(above).get("src", 0) & FOLDER:
                    yield os.path.join(above, "src")
                yield from self._declared_roots(above)
        if os.path.dirname(own) == folder:
            yield own  # a folder of scripts often has an `__init__.py`
