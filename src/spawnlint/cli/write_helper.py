"""`--write-helper`: add or refresh the helper, and fix nothing."""

from __future__ import annotations

import os
import sys

from spawnlint.catalog.helper import JAVASCRIPT_HELPER_EXTENSIONS
from spawnlint.check.surroundings import SURROUNDINGS
from spawnlint.cli.console import write
from spawnlint.fix.helper_files import is_helper_file, is_module, text_for
from spawnlint.fix.writing import require_writable, write_atomically
from spawnlint.model import SpawnlintError
from spawnlint.project.reading import read_or_none
from spawnlint.report import printable

_EXTENSIONS = (".py", *JAVASCRIPT_HELPER_EXTENSIONS)


def write_helper(file: str) -> int:
    path = os.path.abspath(file)
    if os.path.splitext(path)[1] not in _EXTENSIONS:
        raise SpawnlintError(f"{file}: the helper's name must end in one of {', '.join(_EXTENSIONS)}")
    exists = os.path.lexists(path)
    if exists and not is_helper_file(path):
        raise SpawnlintError(f"{file} is not spawnlint's helper, so it was left as it is")
    if SURROUNDINGS.leaves_project(path):
        raise SpawnlintError(f"{file} is reached through a link that leaves the project")
    data = text_for(path, is_module(path)).encode()
    if read_or_none(path) == data:
        write(sys.stderr, f"{printable(file)} is up to date.\n")
        return 0
    try:
        if exists:
            require_writable(path)
        write_atomically(path, data)
    except OSError as error:
        raise SpawnlintError(f"{file} was not written: {error.strerror}") from None
    write(sys.stderr, f"{'Refreshed' if exists else 'Wrote'} {printable(file)}.\n")
    return 0
