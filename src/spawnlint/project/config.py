"""Reading and checking one configuration file."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

from spawnlint.catalog import LANGUAGES, catalog_of
from spawnlint.catalog.helper import JAVASCRIPT_HELPER_EXTENSIONS
from spawnlint.model import SpawnlintError
from spawnlint.project.config_formats import read_table
from spawnlint.project.globs import Globs, from_setting
from spawnlint.project.tests import is_test_folder, is_test_name
from spawnlint.rules import DEFAULT_CODES
from spawnlint.rules.selection import choose, did_you_mean, resolve
from spawnlint.settings import Settings

CONFIG_NAMES = ("spawnlint.toml", "pyproject.toml", "package.json")
_LISTS = ("select", "extend-select", "ignore", "exclude", "tests")
_PATHS = ("extend", "baseline", "python-helper", "javascript-helper")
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
        tests: Globs | None = None,
        baseline: str | None = None,
        wrapper_origins: dict[str, str] | None = None,
    ) -> None:
        self.settings, self.excludes, self.per_file_ignores = settings, excludes, per_file_ignores
        self.tests = tests  # None: the usual names
        self.baseline = baseline
        self._variants: dict[bool, tuple[Settings, Settings]] = {}  # for other files, and for tests
        self.wrapper_origins = wrapper_origins or {}  # the config file that names each

    def settings_in(self, folder: str, *, skips_generated: bool = False) -> Callable[[str, str], Settings]:
        """A function from the path and name of a file directly in a folder to its settings."""
        tests = self.tests
        is_in_tests = tests.nearest_verdict(folder) if tests else is_test_folder(folder)
        if not (variants := self._variants.get(skips_generated)):
            plain = self.settings._replace(skips_generated=skips_generated)
            variants = self._variants[skips_generated] = plain, plain._replace(is_test=True)

        def settings_for(path: str, name: str) -> Settings:
            verdict = tests.verdict(path, name, True) if tests else is_in_tests or is_test_name(name)
            settings = variants[is_in_tests if verdict is None else verdict]
            if not self.per_file_ignores:
                return settings
            ignored = [codes for applies_to, codes in self.per_file_ignores if applies_to(path)]
            return settings._replace(codes=settings.codes.difference(*ignored)) if ignored else settings

        return settings_for


DEFAULT = Config(Settings(DEFAULT_CODES))


def read_config(path: str, extending: tuple[str, ...] = ()) -> Config | None:
    """None for a `pyproject.toml` or `package.json` that has no settings of ours."""
    try:
        table = read_table(path)
        if table is None:
            return None
        _check_shape(table)
        base = _base(path, table["extend"], extending) if "extend" in table else DEFAULT
        return _apply(table, path, base)
    except SpawnlintError as error:
        raise SpawnlintError(f"{path}: {error}") from None


def _check_shape(table: dict[str, Any]) -> None:
    for key, value in table.items():
        if key in _LISTS:
            _check_strings(key, value)
        elif key in _PATHS and not (isinstance(value, str) and value and "\0" not in value):
            raise SpawnlintError(f"`{key}` must be a path in quotes")
        elif key in _TABLES and not isinstance(value, dict):
            raise SpawnlintError(f"`{key}` must be a table of names and values")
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
        raise SpawnlintError(f"`extend`: {target} has no settings for spawnlint")
    return base


def _apply(table: dict[str, Any], path: str, base: Config) -> Config:
    folder = os.path.dirname(path)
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
    return Config(
        settings,
        [*base.excludes, *excludes],
        [*base.per_file_ignores, *per_file_ignores],
        from_setting(folder, table["tests"]) if "tests" in table else base.tests,
        os.path.normpath(os.path.join(folder, table["baseline"])) if "baseline" in table else base.baseline,
        base.wrapper_origins | dict.fromkeys(table.get("wrappers", ()), path),
    )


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
    paths = [path for language in LANGUAGES for path in catalog_of(language).apis]
    wrappers = {}
    for name, api in table.items():
        if not isinstance(api, str) or not name.rpartition(".")[0] or name.endswith("."):
            raise SpawnlintError(
                f'`wrappers.{name}`: write "module.function" and an API such as "subprocess.run",'
                " both in quotes"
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
