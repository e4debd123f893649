"""Deno's own functions. They add `env` to the parent's."""

from functools import partial

from spawnlint.catalog.records import Api, Library, Shape, Shell

_api = partial(Api, shell=Shell.NEVER, has_timeout=False)

LIBRARY = Library(
    [
        _api("Deno.Command", Shape.PROGRAM_THEN_OPTIONS, options={"arguments": ("args",)}),
        _api("Deno.run", Shape.ARGV, options={"command": ("cmd",)}),
    ],
    global_name="Deno",
)
