"""Node's `child_process`."""

from spawnlint.catalog.records import Api, Gives, Input, Library, Shape, Shell

_LIST = Shape.PROGRAM_THEN_LIST
LIBRARY = Library(
    [
        Api("child_process.spawnSync", _LIST, Gives.RESULT, blocking=True, input=Input.SOCKET, can_wrap=True),
        Api(
            "child_process.execFileSync",
            _LIST,
            Gives.OUTPUT,
            blocking=True,
            input=Input.SOCKET,
            can_wrap=True,
        ),
        Api(
            "child_process.execSync",
            Shape.LINE,
            Gives.OUTPUT,
            blocking=True,
            shell=Shell.ALWAYS,
            input=Input.SOCKET,
            can_wrap=True,
        ),
        Api("child_process.spawn", _LIST, Gives.PROCESS, input=Input.DROPPED, emits_error=True),
        Api("child_process.fork", _LIST, Gives.PROCESS, shell=Shell.NEVER, input=Input.DROPPED),
        Api("child_process.execFile", _LIST, Gives.BUFFERED, input=Input.DROPPED),
        Api("child_process.exec", Shape.LINE, Gives.BUFFERED, shell=Shell.ALWAYS, input=Input.DROPPED),
    ],
    distinctive_names=("spawnSync", "execFileSync", "execSync"),
)
