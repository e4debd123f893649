"""execa. It adds `env` to the parent's, and sorts `stdio` out for itself."""

from functools import partial

from spawnlint.catalog.records import Api, Input, Library, Shape, Shell, standard

_async = partial(Api, options=standard("shell", "timeout"), binds_options=True)
# It reads a file into memory, and sends that as `input`.
_SYNC_OPTIONS = {**standard("shell", "timeout"), "input": ("input", "inputFile", "stdin.file")}
_sync = partial(Api, blocking=True, input=Input.SOCKET, options=_SYNC_OPTIONS, binds_options=True)

LIBRARY = Library(
    [
        _async("execa.execa", Shape.PROGRAM_THEN_LIST),
        _async("execa.execaCommand", Shape.LINE),
        _async("execa.execaNode", Shape.PROGRAM_THEN_LIST, shell=Shell.NEVER),
        _async("execa.$", Shape.PROGRAM_THEN_LIST),
        _sync("execa.execaSync", Shape.PROGRAM_THEN_LIST),
        _sync("execa.execaCommandSync", Shape.LINE),
        _sync("execa.$.sync", Shape.PROGRAM_THEN_LIST),
    ],
    synonyms={
        "execa.$.s": "execa.$.sync",
        # Up to version 5
        "execa": "execa.execa",
        "execa.command": "execa.execaCommand",
        "execa.node": "execa.execaNode",
        "execa.sync": "execa.execaSync",
        "execa.commandSync": "execa.execaCommandSync",
    },
)
