"""Reading and checking one configuration file."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

from spawnlint.catalog import APIS
from spawnlint.catalog.helper import JAVASCRIPT_HELPER_EXTENSIONS
from spawnlint.model import SpawnlintError
from spawnlint.project.globs import Globs, from_setting
from spawnlint.rules import DEFAULT_CODES
from spawnlint.rules.selection import choose, did_you_mean, resolve
from spawnlint.settings import Settings

CONFIG_NAMES = ("spawnlint.toml", "pyproject.toml")
_LISTS = ("select", "extend-select", "ignore", "exclude")
_PATHS = ("extend", "python-helper", "javascript-helper")
_TABLES = ("per-file-ignores", "wrappers")
_HELPER_EXTENSIONS = {
    "python-helper": (".py",),
    "javascript-helper": JAVASCRIPT_HELPER_EXTENSIONS,
}


class Config:
    def __init__(
        self,
        settings: Settings,
        excludes: Sequence[Globs] = (),
        per_file_ignores: Sequence[tuple[Callable[[str], bool], set[str]]] = (),
    ) -> None:
        self.settings, self.excludes, self.per_file_ignores = settings, excludes, per_file_ignores

    def settings_for(self, path: str) -> Settings:
        if not self.per_file_ignores:
            return self.settings
        ignored = (codes for applies_to, codes in self.per_file_ignores if applies_to(path))
        return self.settings._replace(codes=self.settings.codes.difference(*ignored))


DEFAULT = Config(Settings(DEFAULT_CODES))


def read_config(path: str, extending: tuple[str, ...] = ()) -> Config | None:
    """None for a `pyproject.toml` without our table."""
    table = _read_table(path)
    if table is None:
        return None
    try:
        _check_shape(table)
        base = _base(path, table["extend"], extending) if "extend" in table else DEFAULT
        return _apply(table, os.path.dirname(path), base)
    except SpawnlintError as error:
        raise SpawnlintError(f"{path}: {error}") from None


def _read_table(path: str) -> dict[str, Any] | None:
    is_pyproject = os.path.basename(path) == "pyproject.toml"
    try:
        with open(path, "rb") as file:
            raw = file.read()
        if is_pyproject and b"spawnlint" not in raw.replace(b"\0", b""):
            return None
        import tomllib

        document = tomllib.loads(raw.decode("utf-8-sig"))
    except OSError as error:
        raise SpawnlintError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise SpawnlintError(f"{path}: TOML must be saved as UTF-8 ({error})") from None
    except (ValueError, RecursionError) as error:
        raise SpawnlintError(f"{path}: not valid TOML: {error}") from None
    tool = document.get("tool")
    table = tool.get("spawnlint") if isinstance(tool, dict) else None
    if table is not None and not isinstance(table, dict):
        raise SpawnlintError(f"{path}: `tool.spawnlint` must be a table")
    return table if table is not None or is_pyproject else document


def _check_shape(table: dict[str, Any]) -> None:
    for key, value in table.items():
        if key in _LISTS:
            _check_strings(key, value)
        elif key in _PATHS and not isinstance(value, str):
            raise SpawnlintError(f"`{key}` must be a path in quotes")
        elif key in _TABLES and not isinstance(value, dict):
            raise SpawnlintError(f"`{key}` must be a table")
        elif key not in _PATHS + _TABLES:
            raise SpawnlintError(f"unknown key {key!r}{did_you_mean(key, _LISTS + _PATHS + _TABLES)}")


def _check_strings(key: str, value: object) -> None:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        hint = f'; did you mean ["{value}"]?' if isinstance(value, str) else ""
        raise SpawnlintError(f"`{key}` must be a list of strings{hint}")


def _base(path: str, extend: str, extending: tuple[str, ...]) -> Config:
    target = os.path.normpath(os.path.join(os.path.dirname(path), os.path.expanduser(extend)))
    extending = (*extending, os.path.realpath(path))
    if os.path.realpath(target) in extending:
        raise SpawnlintError(f"`extend` leads in a circle, back to {target}")
    try:
        base = read_config(target, extending)
    except SpawnlintError as error:
        raise SpawnlintError(f"`extend`: {error}") from None
    if base is None:
        raise SpawnlintError(f"`extend`: {target} has no [tool.spawnlint] table")
    return base


def _apply(table: dict[str, Any], folder: str, base: Config) -> Config:
    for key in ("select", "extend-select", "ignore"):
        _codes(key, table.get(key, ()))
    settings = Settings(
        choose(
            base.settings.codes, table.get("select"), table.get("extend-select", ()), table.get("ignore", ())
        ),
        tuple((dict(base.settings.wrappers) | _wrappers(table.get("wrappers", {}))).items()),
        _helper(table, "python-helper", folder) or base.settings.python_helper,
        _helper(table, "javascript-helper", folder) or base.settings.javascript_helper,
    )
    excludes = [from_setting(folder, table["exclude"])] if table.get("exclude") else []
    per_file_ignores = [_per_file_ignore(folder, *item) for item in table.get("per-file-ignores", {}).items()]
    return Config(settings, [*base.excludes, *excludes], [*base.per_file_ignores, *per_file_ignores])


def _codes(key: str, selectors: Sequence[str]) -> set[str]:
    try:
        return resolve(selectors, turning_on=False)
    except SpawnlintError as error:
        raise SpawnlintError(f"`{key}`: {error}") from None


def _per_file_ignore(folder: str, pattern: str, selectors: Any) -> tuple[Callable[[str], bool], set[str]]:
    key = f'per-file-ignores."{pattern}"'
    _check_strings(key, selectors)
    globs, is_negated = from_setting(folder, [pattern.removeprefix("!")]), pattern.startswith("!")
    return (lambda path: globs.covers(path) != is_negated), _codes(key, selectors)


def _wrappers(table: dict[str, Any]) -> dict[str, str]:
    paths = [path for apis in APIS.values() for path in apis]
    wrappers = {}
    for name, api in table.items():
        if not isinstance(api, str) or not name.rpartition(".")[0] or name.endswith("."):
            raise SpawnlintError(
                f'`wrappers.{name}`: write it as "module.function" = "subprocess.run", in quotes'
            )
        path = api.removeprefix("node:")
        path = path if path in paths else f"child_process.{path}"
        if path not in paths:
            raise SpawnlintError(f'`wrappers."{name}"`: unknown API {api!r}{did_you_mean(api, paths)}')
        wrappers[name] = path
    return wrappers


def _helper(table: dict[str, Any], key: str, folder: str) -> str | None:
    if key not in table:
        return None
    if not table[key].endswith(_HELPER_EXTENSIONS[key]):
        raise SpawnlintError(
            f"`{key}` must be the path of a file ending in {', '.join(_HELPER_EXTENSIONS[key])}"
        )
    return os.path.normpath(os.path.join(folder, str(table[key])))
