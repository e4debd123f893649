"""zx. It does use a shell, but quotes each value of the template, as an argument list would."""

from functools import partial

from spawnlint.catalog.records import Api, Input, Library, Shape, Shell, standard

_api = partial(Api, shape=Shape.PROGRAM_THEN_LIST, shell=Shell.NEVER, binds_options=True)

LIBRARY = Library(
    [
        _api("zx.$", options=standard("timeout", "env")),
        _api("zx.$.sync", blocking=True, input=Input.SOCKET, options=standard("timeout", "env", "input")),
    ],
    other_modules=("zx/core",),
    installers=("zx/globals",),
)
