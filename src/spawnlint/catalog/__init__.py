"""All that spawnlint knows about the libraries that start processes. Each has one file."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module

from spawnlint.catalog.records import Library

LANGUAGES = ("python", "javascript")


class Catalog:
    """The libraries of one language, indexed."""

    def __init__(self, libraries: list[Library]) -> None:
        self.libraries = libraries
        self.apis = {path: api for library in libraries for path, api in library.paths.items()}
        self.modules = {module: library for library in libraries for module in library.modules}
        self.globals = {library.global_name for library in libraries if library.global_name}
        self.installers = {module: library for library in libraries for module in library.installers}
        self.installable = {name for library in self.installers.values() for name in library.names}
        # The paths, and the members of a module or a function, that can lead to a call.
        self.prefixes = {path[:at] for path in self.apis for at in range(len(path)) if path[at] == "."}
        self.members = frozenset({"default", "call", "apply", "bind"}).union(
            *(library.members for library in libraries)
        )
        self.distinctive = {
            api.name: api.path
            for each in libraries
            for api in each.apis
            if api.name in each.distinctive_names
        }


@cache
def catalog_of(language: str) -> Catalog:
    names = sorted(os.listdir(os.path.join(os.path.dirname(__file__), language)))
    files = (import_module(f"{__name__}.{language}.{name[:-3]}") for name in names if name[0].isalpha())
    return Catalog([file.LIBRARY for file in files])
