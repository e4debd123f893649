"""What this machine offers a test."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ._scripts import StrPath

# Each shell's program, and the arguments that make it a POSIX shell.
SHELL_COMMANDS = {
    "sh": ["sh"],
    "bash": ["bash"],
    "dash": ["dash"],
    "ksh": ["ksh"],
    "mksh": ["mksh"],
    "zsh": ["zsh", "--emulate", "sh"],
    "busybox": ["busybox", "sh"],
}


@dataclass(frozen=True)
class Shells:
    """`installed` maps a shell's name to a command for `run_script(interpreter=...)`."""

    installed: dict[str, list[str]]
    absent: list[str]


def shells() -> Shells:
    """The POSIX shells, bash included, that are on `PATH`, and the names of those that are not."""
    installed = {
        name: [path, *arguments]
        for name, (program, *arguments) in SHELL_COMMANDS.items()
        if (path := shutil.which(program))
    }
    return Shells(installed, [name for name in SHELL_COMMANDS if name not in installed])


def can_deny_read(directory: StrPath | None = None) -> bool:
    """Whether `chmod(0)` makes a file unreadable to us, in `directory` or the temporary folder."""
    with tempfile.TemporaryDirectory(dir=directory) as folder:
        path = Path(folder, "probe")
        path.touch()
        path.chmod(0)
        try:
            path.read_bytes()
        except PermissionError:
            return True
        return False


def can_symlink(directory: StrPath | None = None) -> bool:
    """Whether we may create a symbolic link, in `directory` or the temporary folder."""
    with tempfile.TemporaryDirectory(dir=directory) as folder:
        try:
            Path(folder, "probe").symlink_to("target")
        except OSError:
            return False
        return True
