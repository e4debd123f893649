"""shelljs. `exec` passes its options to Node's own; `cmd` uses execa, and overwrites `input`."""

from functools import partial

from spawnlint.catalog.records import Api, Input, Library, Shape, Shell, standard

_api = partial(
    Api, blocking=True, input=Input.DROPPED, input_advice="pipe it in: `ShellString(input).exec(command)`"
)

LIBRARY = Library(
    [
        _api(
            "shelljs.exec", Shape.LINE, shell=Shell.ALWAYS, options=standard("timeout", "env", "cwd", "input")
        ),
        _api("shelljs.cmd", Shape.SPREAD, shell=Shell.NEVER, options=standard("timeout", "input")),
    ],
    installers=("shelljs/global", "shelljs/make"),
)
