"""What `package.json` and `tsconfig.json` say about a file."""

from __future__ import annotations

import json
import os
import re
from typing import Any

from spawnlint.fix import disk
from spawnlint.fix.shipping import covers, is_ignored
from spawnlint.fix.snapshot import remembered

_COMMENT_OR_LAST_COMMA = r'("(?:[^"\\]|\\.)*+")|//.*|/\*[\s\S]*?\*/|,(?=(?:\s|//.*+|/\*[\s\S]*?\*/)*+[}\]])'
_FOLDERS = ("rootDir", "outDir")
_MOST_EXTENDS = 6


@remembered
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
    """A `tsconfig.json` with all that it extends, which may be missing."""

    def __init__(self, path: str | None) -> None:
        self.exists = path is not None
        self.options = _options(path, _MOST_EXTENDS) if path else {}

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


def typescript_configs(path: str) -> list[TypeScriptConfig]:
    """The nearest `tsconfig.json`, or the referenced one that takes the file; then others that build it."""
    nearest, *others = _config_files(os.path.dirname(path))
    main = TypeScriptConfig(nearest)
    if not main.includes(path):
        referenced = map(TypeScriptConfig, main.options.get("references", []))
        main = next((each for each in referenced if each.includes(path)), main)
    variants = [each for each in map(TypeScriptConfig, others) if each.includes(path)]
    return [main, *(each for each in variants if each.emits)] if main.exists else variants or [main]


@remembered
def _config_files(folder: str) -> list[str | None]:
    """The nearest `tsconfig.json` or None, and then every `tsconfig*.json` on the way to it."""
    variants: list[str] = []
    for above in disk.upward(folder, disk.nearest(folder, ".git")):
        if disk.is_inside(above, disk.project_root(folder, "package.json")) or disk.has(
            above, "tsconfig.json"
        ):
            variants += _variants_in(above)
        if disk.has(above, "tsconfig.json"):
            return [os.path.join(above, "tsconfig.json"), *variants]
    return [None, *variants]


@remembered
def _variants_in(folder: str) -> list[str]:
    """One that another extends is only a part of that one."""
    names = (name for name in disk.names(folder) if name.startswith("tsconfig") and name.endswith(".json"))
    paths = [os.path.join(folder, name) for name in names]
    bases = {_extended(folder, base) for path in paths for base in _strings(_read_json(path).get("extends"))}
    return [
        path
        for path in paths
        if not path.endswith("tsconfig.json")
        and (path not in bases or "outDir" in _options(path, _MOST_EXTENDS))
    ]


@remembered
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
