"""The `compilerOptions` of a `tsconfig.json`, with all that it extends."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import Any

from spawnlint.source.jsonc import parse_object

Options = dict[str, Any]
Reader = Callable[[str], bytes | None]  # None where there is no such file
_FOLDERS = ("outDir", "rootDir", "baseUrl")
_CONFIG_DIR = "${configDir}"  # the folder of the file that was asked for, even inside one that it extends


def read_tsconfig(path: str, read: Reader) -> Options | None:
    """None for a missing or broken file. A base that is missing or broken is passed over.

    `outDir`, `rootDir` and `baseUrl` are absolute where present, and so is each target in `paths`.
    """
    declared = _declared(path, read(path), read, {})
    if declared is None:
        return None

    def absolute(written: str, folder: str) -> str:
        written = written.replace("\\", "/")
        if written.startswith(_CONFIG_DIR):
            folder, written = os.path.dirname(path), "./" + written.removeprefix(_CONFIG_DIR)
        return os.path.normpath(os.path.join(folder, written))

    options = {key: value for key, (value, _) in declared.items() if key not in (*_FOLDERS, "paths")}
    for key in _FOLDERS:
        value, folder = declared.get(key, (None, ""))
        if isinstance(value, str):
            options[key] = absolute(value, folder)
    paths, folder = declared.get("paths", (None, ""))
    if isinstance(paths, dict):
        options["paths"] = {
            pattern: [absolute(target, options.get("baseUrl", folder)) for target in _strings(targets)]
            for pattern, targets in paths.items()
        }
    return options


_Declared = dict[str, tuple[Any, str]]  # each option's value, and the folder of the file that sets it


def _declared(path: str, raw: bytes | None, read: Reader, seen: dict[str, _Declared]) -> _Declared | None:
    if path in seen:
        return seen[path]
    if raw is None or (config := parse_object(raw)) is None:
        return None
    folder, seen[path] = os.path.dirname(path), {}
    declared: _Declared = {}
    for name in _strings(config.get("extends")):
        for base in _places_of(name, folder):
            if (text := read(base)) is not None:
                declared |= _declared(base, text, read, seen) or {}
                break
    if isinstance(own := config.get("compilerOptions"), dict):
        declared |= {key: (value, folder) for key, value in own.items()}
    seen[path] = declared
    return declared


def _places_of(name: str, folder: str) -> Iterator[str]:
    is_path = name.startswith(".") or os.path.isabs(name)
    while True:
        start = os.path.normpath(os.path.join(folder, "" if is_path else "node_modules", name))
        yield from (start, start + ".json", os.path.join(start, "tsconfig.json"))
        if is_path or folder == (folder := os.path.dirname(folder)):
            return


def _strings(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str) and "\0" not in item]
