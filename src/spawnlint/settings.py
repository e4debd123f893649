"""What the configuration and the flags come to, for one file."""

from typing import NamedTuple


class Settings(NamedTuple):
    """What applies to one file."""

    codes: frozenset[str]
    wrappers: tuple[tuple[str, str], ...] = ()  # (project function, the API that it forwards to)
    python_helper: str | None = None  # absolute paths
    javascript_helper: str | None = None
    shortcuts: bool = True  # off: parse all of every file and judge every call, to test the fast path
    is_test: bool = False  # the `tests` setting covers it
    skips_generated: bool = False  # pass over it if its text shows that a program wrote it
