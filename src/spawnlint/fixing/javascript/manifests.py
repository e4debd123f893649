"""What `package.json` and `tsconfig.json` say about a file."""

from __future__ import annotations

import json
import os
import re
from typing import Any

from spawnlint.fixing import disk
from spawnlint.fixing.shipping import covers, is_ignored

_COMMENT_OR_LAST_COMMA = r'("(?:[^"\\]|\\.)*+")|//.*|/\*[\s\S]*?\*/|,(?=(?:\s|//.*+|/\*[\s\S]*?\*/)*+[}\]])'
_FOLDERS = ("rootDir", "outDir")
_MOST_EXTENDS = 6


def _read_json(path: str) -> dict[str, Any]:
    text = disk.read(path).decode("utf-8-sig", "replace")
    if not path.endswith("package.json"):
        text = re.sub(_COMMENT_OR_LAST_COMMA, lambda match: match[1] or "", text)
    try:
        return _table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: object) -> list[str]:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]


def _last_word(globs: list[str], steps: list[str]) -> bool:
    """Whether the last glob to match a path is one without `!`."""
    matching = (glob for glob in reversed(globs) if covers(glob.lstrip("!"), steps))
    return not next(matching, "!").startswith("!")


class Package:
    """The nearest `package.json`, which may be missing."""

    def __init__(self, folder: str) -> None:
        found = disk.nearest(folder, "package.json")
        self._fields = _read_json(os.path.join(found, "package.json")) if found else {}
        self._folder = found or folder
        self.root = disk.project_root(folder, "package.json", "tsconfig.json")
        self.type = self._fields.get("type")
        self.scripts = "\n".join(_strings(self._fields.get("scripts")))
        self.has_build_script = "build" in _table(self._fields.get("scripts"))
        self.mocks_every_module = _table(self._fields.get("jest")).get("automock") is True

    def uses(self, *tools: str) -> bool:
        tables = (
            self._fields,
            *(_table(self._fields.get(key)) for key in ("dependencies", "devDependencies")),
        )
        return any(tool in table for tool in tools for table in tables) or any(
            word in tools for word in self.scripts.split()
        )

    def is_entry_point(self, path: str) -> bool:
        entries = [*_strings(self._fields.get("main")), *_strings(self._fields.get("bin"))]
        return any(os.path.normpath(os.path.join(self._folder, entry)) == path for entry in entries)

    def publishes(self, path: str) -> bool:
        steps = disk.steps(self._folder, path)
        if isinstance(files := self._fields.get("files"), list):
            return self.is_entry_point(path) or _last_word(_strings(files), steps)
        return self.is_entry_point(path) or not is_ignored(path, [self._folder], ".npmignore")


class TypeScriptConfig:
    """The nearest `tsconfig.json` with all that it extends, or the referenced one that takes the file."""

    def __init__(self, path: str) -> None:
        repository = disk.nearest(os.path.dirname(path), ".git")
        folders = disk.upward(os.path.dirname(path), repository)
        found = next((folder for folder in folders if disk.has(folder, "tsconfig.json")), None)
        self.exists = found is not None
        self.options = _options(os.path.join(found, "tsconfig.json"), _MOST_EXTENDS) if found else {}
        for reference in [] if self.includes(path) else self.options.get("references", []):
            own, self.options = self.options, _options(reference, _MOST_EXTENDS)
            if self.includes(path):
                break
            self.options = own

    def word(self, option: str) -> str:
        return str(self.options.get(option) or "").lower()

    @property
    def emits(self) -> bool:
        return self.exists and not (self.options.get("noEmit") or self.options.get("emitDeclarationOnly"))

    def includes(self, path: str) -> bool:
        if path in self.options.get("files", []):
            return True
        everything = [] if "files" in self.options else ["**"]
        steps = path.replace(os.sep, "/").lstrip("/").split("/")
        return any(
            covers(glob.replace(os.sep, "/"), steps) for glob in self.options.get("include", everything)
        )


def _options(path: str, depth: int) -> dict[str, Any]:
    """`compilerOptions` beside `files`, `include` and `references`, with every path absolute."""
    folder, config = os.path.dirname(path), _read_json(path)

    def absolute(relative: str) -> str:
        return os.path.normpath(os.path.join(folder, relative))

    options: dict[str, Any] = {}
    for base in _strings(config.get("extends")) if depth else []:
        if (found := _extended(folder, base)) and found != path:
            options |= _options(found, depth - 1)
    own = _table(config.get("compilerOptions"))
    options |= {key: value for key, value in own.items() if key not in (*_FOLDERS, "files", "include")}
    options |= {key: absolute(own[key]) for key in _FOLDERS if isinstance(own.get(key), str)}
    options |= {key: [*map(absolute, _strings(config[key]))] for key in ("files", "include") if key in config}
    listed = config.get("references")
    references = (
        [absolute(str(_table(each).get("path"))) for each in listed] if isinstance(listed, list) else []
    )
    options["references"] = [
        each if each.endswith(".json") else os.path.join(each, "tsconfig.json") for each in references
    ]
    return options


def _extended(folder: str, name: str) -> str | None:
    is_path = name.startswith(".") or os.path.isabs(name)
    homes = [folder] if is_path else [os.path.join(above, "node_modules") for above in disk.upward(folder)]
    paths = (
        os.path.join(home, name + ending) for home in homes for ending in ("", ".json", "/tsconfig.json")
    )
    return next((os.path.normpath(path) for path in paths if os.path.isfile(path)), None)
