"""anyio, which gives a command line to a shell without being asked."""

from functools import partial

from spawnlint.catalog.records import Api, Library, Shape, Shell, standard

_api = partial(Api, shape=Shape.ARGV, shell=Shell.IF_LINE, has_timeout=False, options=standard("env", "cwd"))

LIBRARY = Library([_api("anyio.run_process"), _api("anyio.open_process")])
