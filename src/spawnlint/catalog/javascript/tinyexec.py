"""tinyexec, which keeps Node's options under `nodeOptions`."""

from spawnlint.catalog.records import Api, Input, Library, Shape

_OPTIONS = {"shell": ("nodeOptions.shell",), "timeout": ("timeout", "nodeOptions.timeout")}
_SYNC_OPTIONS = {**_OPTIONS, "input": ("nodeOptions.input",)}

LIBRARY = Library(
    [
        Api(
            "tinyexec.x",
            Shape.PROGRAM_THEN_LIST,
            input=Input.DROPPED,
            input_advice="pass it as `stdin`",
            options={**_OPTIONS, "input": ("input", "nodeOptions.input")},
        ),
        Api(
            "tinyexec.xSync",
            Shape.PROGRAM_THEN_LIST,
            blocking=True,
            input=Input.SOCKET,
            options=_SYNC_OPTIONS,
        ),
    ],
    synonyms={"tinyexec.exec": "tinyexec.x", "tinyexec.execSync": "tinyexec.xSync"},
)
