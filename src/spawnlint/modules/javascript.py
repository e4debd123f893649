"""The imports of JavaScript and TypeScript, in ESM and CommonJS."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from stringzilla import contains, rfind

from spawnlint.modules.disk import FILE, FOLDER, Disk, is_inside

if TYPE_CHECKING:
    from spawnlint.modules.packages import Packages

# Each pattern starts with a literal, which lets `re` skip through the text.
_FROM = re.compile(rb"""from\s*+["']([^"'\n]++)""")
_CALLS = {
    name: re.compile(name + rb"""\(\s*+(?:/\*.*?\*/\s*+)*+["'`]([^"'`\n]++)""")
    for name in (b"require", b"import")
}
_STAR_EXPORT = rb"""export\s*\*[^"';]{0,200}?from\s*["']([^"'\n]+)"""
_REQUIRED_WHOLE = rb"""(?:\.\.\.|[:,]|exports[\w$.]*\s*=|xportStar\()\s*require\(\s*["'`]([^"'`\n]+)"""
_EXPORT = rb"export(?:\s*+(?:(?:const|let|var)\s*+)?[{\[][^}]*+)?\s*+[^\n]*+"
_OPEN_EXPORT = (
    rb"(?m)export\s*+[*=]|^export (?:const|let|var)\b[^\n{\[]*,\r?$"  # or a declaration that runs on
)
_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
# TypeScript names a module by what it compiles to.
_SOURCES = {
    ".js": (".ts", ".tsx", ".js"),
    ".jsx": (".tsx", ".jsx"),
    ".mjs": (".mts", ".mjs"),
    ".cjs": (".cts", ".cjs"),
}


def specifiers(data: bytes) -> list[str]:
    """The modules that a text seems to import."""
    last = max(rfind(data, b"from '"), rfind(data, b'from "'), rfind(data, b'from"'), rfind(data, b"from'"))
    found = _FROM.findall(data, 0, last + 1000) if last >= 0 else []
    for name, pattern in _CALLS.items():
        if (last := rfind(data, name + b"(")) >= 0:
            found += pattern.findall(data, 0, last + 1000)
    return b"\n".join(found).decode(errors="replace").split("\n") if found else []


def passed_on(path: str, data: bytes) -> list[str]:
    """The modules whose every name a text may offer to its own importers."""
    found = re.findall(_STAR_EXPORT, data) + (
        re.findall(_REQUIRED_WHOLE, data) if contains(data, b"require(") else []
    )
    if b"module.exports" in data:  # `const tools = require("./tools"); module.exports = { ...tools }`
        exported = set(re.findall(rb"(?:\.\.\.|exports = )([\w$]++)(?![.(])", data))
        required = re.findall(rb""" ([\w$]++) = require\(["']([^"'\n]++)""", data) if exported else ()
        found += (specifier for name, specifier in required if name in exported)
    return [each.decode(errors="replace") for each in found]


def exported_words(data: bytes) -> frozenset[bytes] | None:
    statements = b"\n".join(re.findall(_EXPORT, data))
    if contains(data, b"exports") or re.search(_OPEN_EXPORT, statements) or not statements.isascii():
        return None
    return frozenset(re.findall(rb"[\w$]+", statements))


class Resolver:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._resolved: dict[tuple[str, str], str | None] = {}

    def resolve(self, folder: str, specifier: str) -> str | None:
        key = folder, specifier
        if key not in self._resolved:
            self._resolved[key] = None
            for target in self._targets(folder, specifier):
                if file := self._file_at(target):
                    self._resolved[key] = self._disk.own_file(file, folder)
                    break
        return self._resolved[key]

    def submodule(self, package: str, name: str) -> None:
        return None

    @cached_property
    def _packages(self) -> Packages:
        from spawnlint.modules.packages import Packages

        return Packages(self._disk)

    def _targets(self, folder: str, specifier: str) -> Iterator[str]:
        if specifier.startswith(("./", "../")) or specifier in (".", ".."):
            target = os.path.normpath(os.path.join(folder, specifier.partition("?")[0]))
            # To list a folder above the project would let any change there outdate the cache.
            if (root := self._disk.root_of(folder)) and not is_inside(target, root):
                return
            # A script may import the package's own build, which need not have been made.
            yield from self._packages.sources_of(target) if specifier.startswith("../") else ()
            yield target + os.sep * (target == root or specifier.endswith(("/", ".")))
            above, name = os.path.split(target)
            if target == root or self._disk.entries(above).get(name, 0) & FOLDER:
                yield from self._packages.entry_points(target, ".")
        elif ":" not in specifier:
            yield from self._packages.targets(folder, specifier)

    def _file_at(self, target: str) -> str | None:
        folder, name = os.path.split(target)
        entries = self._disk.entries(folder)
        stem, extension = os.path.splitext(name)
        names = [
            stem + each for each in _SOURCES.get(extension, (extension,) if extension in _EXTENSIONS else ())
        ]
        for each in (*names, *[name + extension for extension in _EXTENSIONS]):
            if entries.get(each, 0) & FILE:
                return os.path.join(folder, each)
        is_folder = not name or (entries.get(name, 0) & FOLDER and name != "index")
        return self._file_at(os.path.join(target, "index")) if is_folder else None
