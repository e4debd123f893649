"""All that spawnlint knows about the libraries that start processes."""

from __future__ import annotations

import os
from importlib import import_module

from spawnlint.catalog.records import Library


def _libraries(language: str) -> list[Library]:
    names = sorted(os.listdir(os.path.join(os.path.dirname(__file__), language)))
    return [import_module(f"{__name__}.{language}.{name[:-3]}").LIBRARY for name in names if name[0] != "_"]


_ALL = {language: _libraries(language) for language in ("python", "javascript")}
APIS = {name: {api.path: api for each in libraries for api in each.apis} for name, libraries in _ALL.items()}
SYNONYMS = {
    name: {k: v for each in libraries for k, v in each.synonyms.items()} for name, libraries in _ALL.items()
}
MEMBERS = {
    language: frozenset({"default", "call", "apply", "bind"}).union(
        *(path.split(".")[1:] for path in (*apis, *SYNONYMS[language]))
    )
    for language, apis in APIS.items()
}
DISTINCTIVE_NAMES = {
    name: {
        api.name: api.path for each in libraries for api in each.apis if api.name in each.distinctive_names
    }
    for name, libraries in _ALL.items()
}
