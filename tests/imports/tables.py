"""Small projects, read from the tables in projects/, and what checking them gives.

In a table, `=== name` starts a project and `--- path` one of its files. The files before the first project
belong to all of them. `--- path < other` is a copy of one of those, and `--- path -> target` is a link.
"""

import json
import re
from collections import Counter
from pathlib import Path

from support import expected_in, write_files

from spawnlint.check.files import check_file
from spawnlint.check.workspace import Workspace
from spawnlint.settings import Settings
from spawnlint.source.kinds import KINDS

CODES = frozenset({"SPW001", "SPW101", "SPW102", "SPW103", "SPW201", "SPW301", "SPW401", "SPW402"})


def read_tables():
    projects = {}
    for table in sorted(Path(__file__).with_name("projects").iterdir()):
        head, *rest = re.split(r"(?m)^=== (.*)\n", table.read_text("utf-8"))
        shared = _files_in(head, {})
        for name, text in zip(rest[::2], rest[1::2], strict=True):
            assert f"{table.stem}/{name}" not in projects
            projects[f"{table.stem}/{name}"] = shared | _files_in(text, shared)
    return projects


def _files_in(text, shared):
    _, *parts = re.split(r"(?m)^--- (.*)\n", text)
    headings = (heading.partition(" < ") for heading in parts[::2])
    return {
        name: shared[original] if original else content
        for (name, _, original), content in zip(headings, parts[1::2], strict=True)
    }


def write_project(folder, files):
    """Gives the paths of the files to check."""
    (folder / ".git").mkdir(parents=True)
    for name, content in files.items():
        name, _, target = name.partition(" -> ")
        if target:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(target)
        else:
            write_files(folder, {name: _notebook(content) if name.endswith(".ipynb") else content})
    own = (name for name in files if not re.search(r" -> |node_modules|^\.\./", name))
    return [str(folder / name) for name in own if Path(name).suffix in KINDS]


def _notebook(code):
    cell = {"cell_type": "code", "metadata": {}, "source": code.splitlines(keepends=True)}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}, indent=1)


def marked_in(files):
    texts = {name: text.decode("latin-1") if type(text) is bytes else text for name, text in files.items()}
    return sorted((name, *place) for name, text in texts.items() for place in expected_in(text).elements())


def findings_in(paths, *, is_shared=True, shortcuts=True, codes=CODES):
    workspace, settings = Workspace() if is_shared else None, Settings(codes, shortcuts=shortcuts)
    return {path: check_file(path, settings, workspace) for path in paths}


def places_in(folder, findings):
    found = Counter(
        (Path(path).relative_to(folder).as_posix(), each.location.line, each.code)
        for path, these in findings.items()
        for each in these
    )
    return sorted(found.elements())


def assert_gives_marked_findings(tmp_path, files):
    """In one run, in the opposite order, with each file checked alone, and without shortcuts."""
    paths = write_project(folder := tmp_path / "project", files)
    findings = findings_in(paths)
    found, marked = places_in(folder, findings), marked_in(files)
    assert found == marked, f"missed {set(marked) - set(found)}, false {set(found) - set(marked)}"
    assert findings_in(paths[::-1]) == findings, "in the opposite order"
    assert findings_in(paths, is_shared=False) == findings, "each alone"
    assert findings_in(paths, shortcuts=False) == findings, "without shortcuts"
