"""shelljs."""

from spawnlint.catalog.records import Api, Library, Shape, Shell, standard

LIBRARY = Library(
    [
        Api(
            "shelljs.exec",
            Shape.LINE,
            blocking=True,
            shell=Shell.ALWAYS,
            options=standard("timeout", "env", "cwd"),
        ),
        Api("shelljs.cmd", Shape.SPREAD, blocking=True, shell=Shell.NEVER, options=standard("timeout")),
    ]
)
