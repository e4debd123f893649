"""Tools for testing programs that spawn. `spawnlint.testing.fixtures` offers them as pytest fixtures."""

from ._capabilities import Shells, can_deny_read, can_symlink, shells
from ._git import GitRepo, git_repo
from ._scripts import ScriptResult, run_script
from ._stubs import Stub, StubCall, stub

__all__ = [
    "GitRepo",
    "ScriptResult",
    "Shells",
    "Stub",
    "StubCall",
    "can_deny_read",
    "can_symlink",
    "git_repo",
    "run_script",
    "shells",
    "stub",
]
