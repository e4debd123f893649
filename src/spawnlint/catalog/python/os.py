"""The standard library's `os`."""

from functools import partial

from spawnlint.catalog.records import Api, Gives, Library, Shape, Shell

_through_shell = partial(Api, shape=Shape.LINE, shell=Shell.ALWAYS, has_timeout=False, options={})
# The program's path comes first, and its whole argument list, with its name, after that.
_direct = partial(Api, shell=Shell.NEVER, has_timeout=False, options={})
_FORMS = {"l": Shape.SPREAD, "v": Shape.ARGV}
_VARIANTS = [(form + ending, shape) for form, shape in _FORMS.items() for ending in ("", "e", "p", "pe")]

LIBRARY = Library(
    [
        _through_shell("os.system", gives=Gives.WAIT_STATUS, blocking=True),
        _through_shell("os.popen"),
        *(_direct(f"os.exec{variant}", shape, skipped=1) for variant, shape in _VARIANTS),
        *(_direct(f"os.spawn{variant}", shape, skipped=2) for variant, shape in _VARIANTS),
        *(_direct(path, Shape.ARGV, skipped=1) for path in ("os.posix_spawn", "os.posix_spawnp")),
    ]
)
