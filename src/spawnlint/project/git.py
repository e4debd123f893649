"""What we ask of git."""

from __future__ import annotations

import os

from spawnlint.model import SpawnlintError


def repository_of(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def _git(folder: str, *arguments: str) -> str:
    import subprocess

    # A repository's own config could name a monitor program, and we run nothing of the project's.
    command = ["git", "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise SpawnlintError(f"git cannot be run: {error.strerror}") from None
    if done.returncode:
        raise SpawnlintError(os.fsdecode(done.stderr).strip().removeprefix("fatal: "))
    return os.fsdecode(done.stdout)


def _paths(folder: str, *arguments: str) -> list[str]:
    return [
        os.path.normpath(os.path.join(folder, name)) for name in _git(folder, *arguments).split("\0") if name
    ]


def private_file(name: str) -> str | None:
    """A path inside the `.git` folder of the working directory's repository, if there is one."""
    try:
        return os.path.abspath(_git(".", "rev-parse", "--git-path", name).removesuffix("\n"))
    except SpawnlintError:
        return None


def is_ignored(path: str) -> bool:
    """False without git, or outside a repository."""
    repository = repository_of(os.path.dirname(path))
    try:
        return bool(repository and _git(repository, "check-ignore", "--", path))
    except SpawnlintError:  # also how git says no
        return False


def tracked_yet_ignored(repository: str) -> list[str]:
    """Files that match `.gitignore` but were added anyway."""
    try:
        return _paths(repository, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
    except SpawnlintError:
        return []  # without git, `.gitignore` is all that there is to go by


class Changes:
    """Files that differ from where this branch left `revision`, uncommitted and untracked ones included."""

    def __init__(self, revision: str, folder: str) -> None:
        self._paths = _changed_in(*_fork_point(revision, os.path.realpath(folder)))
        self._real_folders: dict[str, str] = {}

    def __contains__(self, path: str) -> bool:
        """git knows a file by its real place, however the path to it was spelled."""
        folder, name = os.path.split(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return os.path.join(self._real_folders[folder], name) in self._paths or (
            os.path.islink(path) and os.path.realpath(path) in self._paths
        )


def _fork_point(revision: str, folder: str) -> tuple[str, str]:
    """The top of the repository, and the commit at which its branch left `revision`."""
    try:
        top = os.path.normpath(os.path.join(folder, _git(folder, "rev-parse", "--show-cdup").strip()))
    except SpawnlintError as error:
        raise SpawnlintError(f"--changed-since: {error}") from None
    cause = f"git knows no revision {revision!r}"
    try:
        commit = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
        cause = f"{revision!r} shares no history with HEAD"
        base = _git(top, "merge-base", "--end-of-options", commit, "HEAD").strip()
    except SpawnlintError:
        if _git(top, "rev-parse", "--is-shallow-repository").strip() == "true":
            cause += (
                ". This clone is shallow: run `git fetch --unshallow`,"
                " or set `fetch-depth: 0` on GitHub Actions or `GIT_DEPTH: 0` on GitLab"
            )
        raise SpawnlintError(f"--changed-since: {cause}") from None
    return top, base


def _changed_in(top: str, base: str | None) -> set[str]:
    """Without a `base`, every file is new."""
    listed = _paths(top, "ls-files", "-z", "--others", "--exclude-standard", *(() if base else ("--cached",)))
    if base:
        flags = ("-z", "--name-only", "--no-renames", "--no-ext-diff", "--ignore-submodules=none")
        listed += _paths(top, "diff", *flags, "--diff-filter=d", base, "--")
    changed = set(listed)
    for path in listed:
        # git lists a submodule, or a repository that it does not track, as one entry.
        if os.path.exists(os.path.join(path, ".git")) and not os.path.islink(path):
            changed |= _changed_in(path, base and _commit_of_submodule(top, base, path))
    return changed


def _commit_of_submodule(top: str, base: str, path: str) -> str | None:
    """None if it is new since `base`, or is too shallow to have that commit."""
    try:
        name = os.path.relpath(path, top).replace(os.sep, "/")
        commit = _git(top, "rev-parse", "--verify", f"{base}:{name}").strip()
        return _git(path, "rev-parse", "--verify", f"{commit}^{{commit}}").strip()
    except SpawnlintError:
        return None
