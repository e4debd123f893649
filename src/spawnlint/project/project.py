"""Which configuration applies where."""

from __future__ import annotations

import os
from collections.abc import Container, Sequence

from spawnlint.model import SpawnlintError
from spawnlint.project.config import CONFIG_NAMES, DEFAULT, Config, read_config
from spawnlint.project.globs import from_setting
from spawnlint.rules.selection import choose
from spawnlint.settings import Settings

NEVER_WALKED = frozenset({".git", ".hg", ".svn", "node_modules", "__pycache__", ".ipynb_checkpoints"})
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class Project:
    """Configs are read once: make a new one to see changes. All paths are absolute."""

    def __init__(
        self,
        *,
        config_file: str | None = None,
        is_isolated: bool = False,
        select: Sequence[str] | None = None,
        extend_select: Sequence[str] = (),
        ignore: Sequence[str] = (),
        exclude: Sequence[str] = (),
    ) -> None:
        self._selection = select, extend_select, ignore
        self.wrapper_origins: dict[str, str] = {}  # in all the configs read so far
        self._excludes = [from_setting(os.getcwd(), exclude)] if exclude else []
        self._default = self._with_flags(DEFAULT)
        self._only = self._default if is_isolated else None
        if config_file:
            config = read_config(os.path.abspath(config_file))
            if config is None:
                raise SpawnlintError(f"{config_file}: it has no settings for spawnlint")
            self._only = self._with_flags(config)
        self._by_folder: dict[str, Config] = {}

    def config_in(self, folder: str) -> Config:
        """The nearest one at or above a folder."""
        unknown = []
        while not (
            config := self._only or self._by_folder.get(folder) or self.own_config(folder, CONFIG_NAMES)
        ):
            unknown.append(folder)
            if folder == (folder := os.path.dirname(folder)):
                config = self._default
                break
        self._by_folder |= dict.fromkeys([*unknown, folder], config)
        return config

    def own_config(self, folder: str, names: Container[str]) -> Config | None:
        """The one in a folder that has these entries."""
        for name in CONFIG_NAMES:
            if name in names and not self._only and os.path.isfile(path := os.path.join(folder, name)):
                if config := read_config(path):
                    return self._with_flags(config)
        return None

    def settings_for(self, path: str) -> Settings:
        folder, name = os.path.split(path)
        return self.config_in(folder).settings_in(folder)(path, name)

    def baseline_of(self, path: str) -> str | None:
        return self.config_in(os.path.dirname(path)).baseline

    def is_excluded(self, path: str, top: str) -> bool:
        """Whether `exclude` covers a path, or a walk down from `top` would never reach it."""
        folder = os.path.dirname(path)
        configs = [self.config_in(folder)]
        while folder.startswith(os.path.join(top, "")) and folder != top:
            if os.path.basename(folder) in NEVER_WALKED or any(
                os.path.exists(os.path.join(folder, mark)) for mark in ENVIRONMENT_MARKS
            ):
                return True
            folder = os.path.dirname(folder)
            configs.append(self.config_in(folder))
        return any(globs.covers(path) for config in set(configs) for globs in config.excludes)

    def _with_flags(self, config: Config) -> Config:
        settings = config.settings._replace(codes=choose(config.settings.codes, *self._selection))
        excludes = [*config.excludes, *self._excludes]
        self.wrapper_origins |= config.wrapper_origins
        return Config(settings, excludes, config.per_file_ignores, config.tests, config.baseline)
