"""trio, which passes its options on to `Popen`, and refuses a list with the shell on."""

from functools import partial

from spawnlint.catalog.records import Api, Library, Shape, standard

_api = partial(
    Api, shape=Shape.ARGV, has_timeout=False, options=standard("shell", "env", "cwd", "preexec_fn")
)

LIBRARY = Library([_api("trio.run_process"), _api("trio.lowlevel.open_process")])
