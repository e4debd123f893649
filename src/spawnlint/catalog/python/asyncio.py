"""The standard library's `asyncio`."""

from spawnlint.catalog.records import Api, Gives, Library, Shape, Shell

LIBRARY = Library(
    "python",
    [
        Api(
            "asyncio.create_subprocess_shell",
            Shape.LINE,
            Gives.ASYNCIO,
            shell=Shell.ALWAYS,
            has_timeout=False,
        ),
        Api(
            "asyncio.create_subprocess_exec",
            Shape.SPREAD,
            Gives.ASYNCIO,
            shell=Shell.NEVER,
            has_timeout=False,
        ),
    ],
    synonyms={
        "asyncio.subprocess.create_subprocess_exec": "asyncio.create_subprocess_exec",
        "asyncio.subprocess.create_subprocess_shell": "asyncio.create_subprocess_shell",
    },
)
