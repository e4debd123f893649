"""The standard library's `asyncio`."""

from functools import partial

from spawnlint.catalog.records import Api, Gives, Library, Shape, Shell

_shell = partial(Api, shape=Shape.LINE, shell=Shell.ALWAYS, has_timeout=False)
_direct = partial(Api, shape=Shape.SPREAD, shell=Shell.NEVER, has_timeout=False)
_LOOP = "asyncio.get_running_loop()"

LIBRARY = Library(
    [
        _shell("asyncio.create_subprocess_shell", gives=Gives.ASYNCIO),
        _direct("asyncio.create_subprocess_exec", gives=Gives.ASYNCIO),
        _shell(f"{_LOOP}.subprocess_shell", skipped=1),
        _direct(f"{_LOOP}.subprocess_exec", skipped=1),
    ],
    synonyms={
        **{
            f"asyncio.subprocess.create_subprocess_{kind}": f"asyncio.create_subprocess_{kind}"
            for kind in ("shell", "exec")
        },
        **{
            f"asyncio.{getter}_event_loop().subprocess_{kind}": f"{_LOOP}.subprocess_{kind}"
            for getter in ("get", "new")
            for kind in ("shell", "exec")
        },
    },
    distinctive_names=("subprocess_shell", "subprocess_exec"),
)
