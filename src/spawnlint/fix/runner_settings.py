"""What a package's scripts and settings tell its test runner."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator

from spawnlint.fix.helper_files import package_of
from spawnlint.project.reading import names_in, read_or_none

_SETTINGS_FILES = ("jest.config", "vitest.", "vite.config", ".mocharc", "ava.config")
_RUNNERS = ("jest", "vitest", "mocha", "ava", "tap", "tape", "jasmine", "uvu", "node", "tsx", "bun", "deno")
_EVERY_SCRIPT = r"""(?:\*\*/)?\.?\*+(?:\\*\.\W*[cm]?[jt]t?\W?s|\\?["'\s]|$)"""  # as a glob or a regex
_LEFT_OUT = r"""(?i)(?:exclude|ignore)\w*["']?\s*(?::\s*\[[^\]]*|[:= ]\s*\S+)|![\w./*]+"""


def loads_every_script(root: str, folder_name: str) -> bool:
    wanted = re.sub(_LEFT_OUT, "", _instructions(root))
    return re.search(rf"\b{re.escape(folder_name)}/{_EVERY_SCRIPT}", wanted) is not None


def mocks_every_import(root: str) -> bool:
    return re.search(r"automock\W+true", _instructions(root)) is not None


def _instructions(root: str) -> str:
    paths = (os.path.join(root, name) for name in names_in(root) if name.startswith(_SETTINGS_FILES))
    texts = ((read_or_none(path) or b"").decode(errors="replace") for path in paths)
    return "\n".join((*texts, *_in_manifest(root)))


def _in_manifest(root: str) -> Iterator[str]:
    manifest = package_of(root)
    yield from (json.dumps(manifest[key]) for key in _RUNNERS if key in manifest)
    scripts = manifest.get("scripts")
    for name, script in scripts.items() if isinstance(scripts, dict) else ():
        for command in re.split(r"&&|\|\||;", str(script)):
            # What stands before the runner is for another tool, as in `c8 --include 'a/*' mocha`.
            if runner := re.search(rf"(?:^|[\s/_])(?:{'|'.join(_RUNNERS)})(?:\.js)?\s", command):
                yield command[runner.end() :]
            elif "test" in name and "lint" not in name:
                yield command
