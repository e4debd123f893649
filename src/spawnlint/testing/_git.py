"""`git_repo`: a throwaway repository whose commit ids are the same everywhere."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ._scripts import StrPath, run_script

Files = Mapping[str, str | bytes]

_DATE = "2000-01-01T00:00:00+0000"
# In the repository's own config, so that it also holds when the program under test runs git.
_SETTINGS = {
    "user.name": "Test Author",
    "user.email": "author@example.com",
    "commit.gpgSign": "false",
    "core.autocrlf": "false",
    "core.excludesFile": os.devnull,
    "core.attributesFile": os.devnull,
    "gc.auto": "0",
    "maintenance.auto": "false",
}


@dataclass(frozen=True)
class GitRepo:
    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def env(self) -> dict[str, str]:
        """Variables that fix the date and hide the user's config, for a program that runs git itself."""
        return {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_AUTHOR_DATE": _DATE,
            "GIT_COMMITTER_DATE": _DATE,
        }

    def git(self, *args: StrPath) -> str:
        """Run git here and return its output without the last line end. Raises if git fails."""
        result = run_script("git", *args, cwd=self.path, env=self.env)
        if result.returncode != 0:
            raise RuntimeError(f"{result.args} ended with status {result.returncode}:\n{result.stderr}")
        return result.stdout.removesuffix("\n")

    def write(self, files: Files) -> None:
        """Write files, named relative to the repository, without staging them."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files: Files | None = None, message: str = "Change files") -> str:
        """Write `files`, commit every change in the working tree, and return the commit's id."""
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")


def git_repo(path: StrPath, files: Files | None = None) -> GitRepo:
    """Make `path` a repository on branch `main`, with one empty commit and then one for `files`, if any."""
    repo = GitRepo(Path(path).absolute())
    (repo.path / ".git").mkdir(parents=True)
    repo.write(_template())
    if files:
        repo.commit(files, "Add files")
    return repo


@cache
def _template() -> Files:
    """The files of a new repository. Kept in memory, so there is no folder to clean up at exit."""
    with tempfile.TemporaryDirectory() as folder:
        repo = GitRepo(Path(folder))
        repo.git("init", "--initial-branch=main", "--template=")
        for name, value in _SETTINGS.items():
            repo.git("config", name, value)
        repo.commit(message="Start")
        repo.write({".git/info/exclude": ""})
        files = (path for path in repo.path.rglob("*") if path.is_file())
        return {str(path.relative_to(folder)): path.read_bytes() for path in files}
