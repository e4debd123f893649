"""cross-spawn, which stands in for Node's `spawn` and `spawnSync`."""

from spawnlint.catalog.records import Api, Gives, Input, Library, Shape

LIBRARY = Library(
    [
        Api(
            "cross-spawn.sync",
            Shape.PROGRAM_THEN_LIST,
            Gives.RESULT,
            blocking=True,
            input=Input.SOCKET,
        ),
        Api(
            "cross-spawn.spawn", Shape.PROGRAM_THEN_LIST, Gives.PROCESS, input=Input.DROPPED, emits_error=True
        ),
    ],
    synonyms={"cross-spawn": "cross-spawn.spawn"},
)
