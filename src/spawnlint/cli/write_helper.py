"""`--write-helper`: add or refresh the helper, and fix nothing."""

from __future__ import annotations

import os
import sys

from spawnlint.catalog.helper import JAVASCRIPT_HELPER_EXTENSIONS
from spawnlint.cli.console import write
from spawnlint.fix import disk
from spawnlint.fix.helper_files import helper_text, is_helper_file
from spawnlint.fix.javascript.placement import form_at, is_module
from spawnlint.fix.writing import write_atomically
from spawnlint.model import SpawnlintError
from spawnlint.report import printable

_EXTENSIONS = (".py", *JAVASCRIPT_HELPER_EXTENSIONS)


def write_helper(file: str) -> int:
    path = os.path.abspath(file)
    if os.path.splitext(path)[1] not in _EXTENSIONS:
        raise SpawnlintError(f"{file}: the helper's name must end in one of {', '.join(_EXTENSIONS)}")
    exists = os.path.lexists(path)
    if exists and not is_helper_file(path):
        raise SpawnlintError(f"{file} is not spawnlint's helper, so it was left as it is")
    if disk.leaves_project(path):
        raise SpawnlintError(f"{file} is reached through a link that leaves the project")
    data = helper_text(".py" if path.endswith(".py") else form_at(path, is_module(path))).encode()
    if disk.read(path) == data:
        write(sys.stderr, f"{printable(file)} is up to date.\n")
        return 0
    try:
        if exists:
            disk.require_writable(path)
        write_atomically(path, data)
    except OSError as error:
        raise SpawnlintError(f"{file} was not written: {error.strerror}") from None
    write(sys.stderr, f"{'Refreshed' if exists else 'Wrote'} {printable(file)}.\n")
    return 0
