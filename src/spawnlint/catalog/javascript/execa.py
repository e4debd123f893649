"""execa."""

from spawnlint.catalog.records import Api, Input, Library, Shape

LIBRARY = Library(
    "javascript",
    [
        Api("execa.execaSync", Shape.PROGRAM_THEN_LIST, blocking=True, input=Input.SOCKET),
        Api("execa.execaCommandSync", Shape.LINE, blocking=True, input=Input.SOCKET),
    ],
    synonyms={"execa.sync": "execa.execaSync", "execa.commandSync": "execa.execaCommandSync"},
)
