"""Writing a file so that an interruption or a full disk leaves it whole."""

from __future__ import annotations

import errno
import os
import stat
from contextlib import suppress

from spawnlint.signals import uninterrupted


def require_writable(path: str) -> None:
    # The mode is looked at too, since root may write to anything.
    if not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")


def write_atomically(path: str, data: bytes) -> None:
    """Create or replace a file. An existing one keeps its mode, its owner and its links."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        status = None
    if status and not stat.S_ISREG(status.st_mode):  # such as /dev/stdout
        with open(path, "wb") as file:
            file.write(data)
        return
    real = os.path.realpath(path)
    with uninterrupted():
        if status and status.st_nlink > 1:
            _overwrite(real, data)
        else:
            _replace(real, data, status)


def _replace(path: str, data: bytes, status: os.stat_result | None) -> None:
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".spawnlint-{os.urandom(6).hex()}.tmp")
    mode = 0o600 if status else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        if status:
            with suppress(AttributeError, PermissionError):  # Windows; someone else's file
                os.chown(draft, status.st_uid, status.st_gid)
            os.chmod(draft, stat.S_IMODE(status.st_mode))
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def _overwrite(path: str, data: bytes) -> None:
    """A rename would part a file from its hard links. Growing it first finds a full disk in time."""
    with open(path, "r+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        try:
            _write_all(file.fileno(), data[size:])
        except OSError:
            file.truncate(size)
            raise
        file.seek(0)
        _write_all(file.fileno(), data[:size])
        file.truncate(len(data))


def _write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
