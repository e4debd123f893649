"""Bun's own functions. An unread pipe does not block their child, and input is a file on Linux."""

from functools import partial

from spawnlint.catalog.records import Api, Library, Shape, Shell, standard

_api = partial(
    Api,
    shape=Shape.ARGV,
    shell=Shell.NEVER,
    options={**standard("timeout", "env", "cwd"), "command": ("cmd",)},
)

LIBRARY = Library(
    [_api("Bun.spawn"), _api("Bun.spawnSync", blocking=True)],
    synonyms={"bun.spawn": "Bun.spawn", "bun.spawnSync": "Bun.spawnSync"},
    global_name="Bun",
)
