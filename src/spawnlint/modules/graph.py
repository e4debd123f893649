"""The import graph of a project, found file by file as it is needed."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Protocol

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

    def specifiers_for(self, language: str, importer: str, data: bytes, module: str) -> list[str]:
        return [
            each
            for each in javascript.specifiers(data)
            if self.files(language, importer, [each]) == (module,)
        ]

    def passed_on_by(self, language: str, importer: str, data: bytes) -> tuple[str, ...]:
        scan = python.passed_on if language == "python" else javascript.passed_on
        return self.files(language, importer, scan(importer, data))


def specifiers_in(language: str, data: bytes) -> list[str]:
    return python.specifiers(data) if language == "python" else javascript.specifiers(data)
