"""The standard library's `os`."""

from spawnlint.catalog.records import Api, Gives, Library, Shape, Shell

LIBRARY = Library(
    "python",
    [
        Api("os.system", Shape.LINE, Gives.WAIT_STATUS, blocking=True, shell=Shell.ALWAYS, has_timeout=False),
        Api("os.popen", Shape.LINE, shell=Shell.ALWAYS, has_timeout=False),
    ],
)
