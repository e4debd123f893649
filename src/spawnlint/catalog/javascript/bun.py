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
    [
        _api("Bun.spawn", killed_means_exited=True),
        _api("Bun.spawnSync", blocking=True),
        # Its own shell keeps each value of the template as one argument.
        _api("Bun.$", shape=Shape.PROGRAM_THEN_LIST, has_timeout=False, options={}),
    ],
    other_modules=("bun",),
    global_name="Bun",
)
