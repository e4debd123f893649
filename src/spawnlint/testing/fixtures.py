"""pytest fixtures. Opt in from the top `conftest.py`: `pytest_plugins = ["spawnlint.testing.fixtures"]`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from spawnlint import testing

from ._capabilities import SHELL_COMMANDS
from ._scripts import StrPath


@pytest.fixture
def stub_dir(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The folder of this test's stubs, outside `tmp_path`."""
    return tmp_path_factory.mktemp("stubs")


@pytest.fixture
def stub(stub_dir: Path) -> Callable[..., testing.Stub]:
    """`stub(name, ...)`: a fake program that the `run_script` fixture finds first on `PATH`."""
    return partial(testing.stub, stub_dir)


@pytest.fixture
def run_script(tmp_path: Path, stub_dir: Path) -> Callable[..., testing.ScriptResult]:
    """`run_script(script, *args, ...)`, in `tmp_path` unless `cwd` is given, with this test's stubs."""

    def run(*command: StrPath, stub_dirs: Sequence[StrPath] = (), **options: Any) -> testing.ScriptResult:
        if isinstance(stub_dirs, str | Path):
            raise TypeError(f"stub_dirs must be a list, not {stub_dirs!r}")
        options.setdefault("cwd", tmp_path)
        return testing.run_script(*command, stub_dirs=[*stub_dirs, stub_dir], **options)

    return run


@pytest.fixture
def git_repo(tmp_path: Path) -> testing.GitRepo:
    """`tmp_path`, made a repository with one empty commit."""
    return testing.git_repo(tmp_path)


@pytest.fixture
def shells() -> testing.Shells:
    """The installed shells, and the names of the absent ones."""
    return testing.shells()


@pytest.fixture(params=list(SHELL_COMMANDS))
def posix_shell(request: pytest.FixtureRequest, shells: testing.Shells) -> list[str]:
    """Runs the test once for each shell, with its command; an absent shell shows as a skip."""
    if request.param in shells.absent:
        pytest.skip(f"{request.param} is not installed")
    return shells.installed[request.param]


@pytest.fixture
def can_deny_read(tmp_path: Path) -> bool:
    """Whether `chmod(0)` makes a file in `tmp_path` unreadable. It does not for root."""
    return testing.can_deny_read(tmp_path)


@pytest.fixture
def can_symlink(tmp_path: Path) -> bool:
    """Whether a symbolic link can be created in `tmp_path`."""
    return testing.can_symlink(tmp_path)
