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


def tracked_yet_ignored(folder: str) -> list[str]:
    """Files that match `.gitignore` but were added anyway. To git they are not ignored."""
    try:
        return _paths(folder, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
    except SpawnlintError:
        return []  # without git, `.gitignore` is all that there is to go by


def changed_since(revision: str, folder: str) -> set[str]:
    """Files that differ from where this branch left `revision`, uncommitted and untracked ones included."""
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
    changed = _paths(
        top, "diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--diff-filter=d", base, "--"
    )
    return {*changed, *_paths(top, "ls-files", "-z", "--others", "--exclude-standard")}
