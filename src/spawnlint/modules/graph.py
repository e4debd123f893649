"""The import graph of a project, found file by file as it is needed."""

from __future__ import annotations

import os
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
        self.resolvers: dict[str, Resolver] = {
            "python": python.Resolver(disk),
            "javascript": javascript.Resolver(disk),
        }

    def files(self, language: str, importer: str, specifiers: list[str]) -> tuple[str, ...]:
        resolve, folder = self.resolvers[language].resolve, os.path.dirname(importer)
        found = dict.fromkeys([resolve(folder, specifier) for specifier in specifiers])
        return tuple([path for path in found if path and (language != "python" or path.endswith(".py"))])

    def imported_by(self, language: str, importer: str, data: bytes) -> tuple[str, ...]:
        scan = python.specifiers if language == "python" else javascript.specifiers
        return self.files(language, importer, scan(data))

    def specifiers_for(self, language: str, importer: str, data: bytes, module: str) -> list[str]:
        return [
            each
            for each in javascript.specifiers(data)
            if self.files(language, importer, [each]) == (module,)
        ]

    def passed_on_by(self, language: str, importer: str, data: bytes) -> tuple[str, ...]:
        scan = python.passed_on if language == "python" else javascript.passed_on
        return self.files(language, importer, scan(importer, data))
