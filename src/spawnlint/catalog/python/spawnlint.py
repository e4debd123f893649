"""Our own `run_bounded`. Its timeout ends the whole tree, so it is not the `timeout` that rules ask about."""

from functools import partial

from spawnlint.catalog.records import Api, Library, Shape, Shell, standard

_api = partial(Api, shape=Shape.ARGV, shell=Shell.NEVER, has_timeout=False, options=standard("env", "cwd"))

LIBRARY = Library([_api("spawnlint.runtime.run_bounded"), _api("spawnlint.runtime.run_bounded_async")])
