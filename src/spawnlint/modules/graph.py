"""The import graph of a project, found file by file as it is needed."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Protocol

from stringzilla import contains

from spawnlint.modules import javascript, python
from spawnlint.modules.disk import Disk


class Resolver(Protocol):
    def resolve(self, folder: str, specifier: str) -> str | None:
        """What a file in `folder` gets by importing `specifier`, if that is one of the project's own."""

    def submodule(self, package: str, name: str) -> str | None:
        """The module that is also reached as a member of its package."""


class ImportGraph:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self.forget()

    def forget(self) -> None:
        self.resolvers: dict[str, Resolver] = {
            "python": python.Resolver(self._disk),
            "javascript": javascript.Resolver(self._disk),
        }

    def files(self, language: str, importer: str, specifiers: Iterable[str]) -> tuple[str, ...]:
        resolve, folder = self.resolvers[language].resolve, os.path.dirname(importer)
        found = dict.fromkeys([resolve(folder, specifier) for specifier in specifiers])
        return tuple([path for path in found if path and (language != "python" or path.endswith(".py"))])

    def imported_by(self, language: str, importer: str, data: bytes) -> tuple[str, ...]:
        return self.files(language, importer, specifiers_in(language, data))

    def passed_on_by(self, language: str, importer: str, data: bytes) -> tuple[str, ...]:
        scan = python.passed_on if language == "python" else javascript.passed_on
        return self.files(language, importer, scan(importer, data))


def specifiers_in(language: str, data: bytes) -> list[str]:
    return python.specifiers(data) if language == "python" else javascript.specifiers(data)


def exported_words(path: str, data: bytes) -> frozenset[bytes] | bytes | None:
    """Words, or a text, among which are all the names that a module exports. None if it may export any."""
    if path.endswith(".py"):
        return None if b"import *" in data else data
    return javascript.exported_words(data)


def may_pass_on(path: str, data: bytes) -> bool:
    """A quick test, for `passed_on_by`."""
    if path.endswith(".py"):
        return path.endswith("__init__.py") or contains(data, b"import *")
    return bool(contains(data, b"export *") or contains(data, b"export*") or contains(data, b"require("))
