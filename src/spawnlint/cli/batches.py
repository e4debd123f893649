"""One report for a pre-commit run, which splits a long list of files over several commands."""

from __future__ import annotations

import json
import os
import zlib
from typing import TYPE_CHECKING

import psutil

from spawnlint.project.git import private_file
from spawnlint.project.reading import read_or_none
from spawnlint.source.jsonc import parse_object

if TYPE_CHECKING:
    from argparse import Namespace


def paths_so_far(arguments: Namespace) -> list[str]:
    """These paths and those of the run's earlier commands, whose report this one is about to replace."""
    paths: list[str] = arguments.paths
    flags = repr({**vars(arguments), "paths": os.getcwd()})
    record = private_file(f"spawnlint-batches-{zlib.crc32(os.fsencode(flags)):08x}")
    if not (record and (run := _pre_commit_process())):
        return paths
    earlier = (parse_object(read_or_none(record) or b"") or {}).get(run, [])
    paths = [*earlier, *paths]
    with open(record, "w") as file:
        json.dump({run: paths}, file)
    return paths


def _pre_commit_process() -> str | None:
    for process in psutil.Process().parents():
        try:
            # The script's name, or the module's after `python -m`.
            words = [os.path.basename(word).removeprefix("-m") for word in process.cmdline()[:3]]
            if any(word.removesuffix(".exe") in ("pre-commit", "pre_commit") for word in words):
                return f"{process.pid} {process.create_time()}"
        except psutil.Error:
            return None
    return None
