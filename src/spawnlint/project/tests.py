"""Which files are tests, where the `tests` setting does not say."""

from __future__ import annotations

import os

from spawnlint.project.git import repository_of

# As globs these would be plainer, but compiling them would take a tenth of a short run.
_FOLDERS = {"test", "tests", "unittests", "spec", "e2e", "cypress", "__test__", "__tests__", "__mocks__"}
_FOLDER_ENDINGS = ("-tests", "_tests", "-e2e", "__fixtures__", "test-utils", "test_utils")
_STEM_ENDINGS = (".test", ".spec", ".e2e", ".cy", "-test", "_test", "-spec", "_spec")
_PROJECT_FILES = ("spawnlint.toml", "pyproject.toml", "package.json", "setup.py")


def is_test_name(name: str) -> bool:
    stem = name.rpartition(".")[0]
    return stem.endswith(_STEM_ENDINGS) or stem.startswith("test_") or name in ("conftest.py", "tests.py")


def is_test_folder(folder: str) -> bool:
    """Only folders within the project count: it may itself be checked out in one called `tests`."""
    return _has_test_step(folder) and _has_test_step(folder[len(_project_of(folder)) :])


def _has_test_step(path: str) -> bool:
    path = path.lower() + os.sep
    return not _FOLDERS.isdisjoint(path.split(os.sep)) or any(end + os.sep in path for end in _FOLDER_ENDINGS)


def _project_of(folder: str) -> str:
    """The repository; or else the outermost folder with a project file; or else the working directory."""
    if repository := repository_of(folder):
        return repository
    project = os.getcwd() if (folder + os.sep).startswith(os.path.join(os.getcwd(), "")) else folder
    while True:
        if any(os.path.exists(os.path.join(folder, name)) for name in _PROJECT_FILES):
            project = folder
        if folder == (folder := os.path.dirname(folder)):
            return project
