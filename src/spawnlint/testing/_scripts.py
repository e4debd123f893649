"""`run_script`: run a script or program the same way on every machine."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from spawnlint.runtime import run_bounded

StrPath = str | os.PathLike[str]

_INHERITED_VARIABLES = (
    *("PATH", "HOME", "TMPDIR", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERPROFILE"),
)
_INTERPRETERS = {
    ".py": sys.executable,
    ".pyw": sys.executable,
    ".js": "node",
    ".cjs": "node",
    ".mjs": "node",
    ".sh": "sh",
    ".bash": "bash",
}


@dataclass(frozen=True)
class ScriptResult:
    """`stdout` and `stderr` are read as UTF-8, with line ends as they were written."""

    args: list[str]
    returncode: int | None
    stdout_bytes: bytes
    stderr_bytes: bytes
    timed_out: bool = False
    truncated: bool = False

    @property
    def stdout(self) -> str:
        return self.stdout_bytes.decode(errors="replace")

    @property
    def stderr(self) -> str:
        return self.stderr_bytes.decode(errors="replace")


def run_script(
    script: StrPath,
    *args: StrPath,
    cwd: StrPath | None = None,
    env: Mapping[str, StrPath | None] | None = None,
    input: str | bytes | None = None,
    timeout: float = 60,
    stub_dirs: Sequence[StrPath] = (),
    interpreter: Sequence[StrPath] | None = None,
) -> ScriptResult:
    """Run a script (relative to `cwd`) or a program on `PATH`, and report whatever happens to it.

    `env` adds to a short allow-list of the caller's variables; `None` as a value removes one.
    As in a shell, a missing program gives status 127, and one that cannot be run gives 126.
    """
    for word in script, *args:
        if not isinstance(word, str | os.PathLike):
            raise TypeError(f"pass the script and each argument separately, as a str or path, not {word!r}")
    for name, value in ("stub_dirs", stub_dirs), ("interpreter", interpreter):
        if isinstance(value, str | os.PathLike):
            raise TypeError(f"{name} must be a list, not {value!r}")
    folder = Path(cwd or ".").absolute()
    if not folder.is_dir():
        raise NotADirectoryError(f"cwd is not a folder: {folder}")
    child_env = _environment(env or {}, stub_dirs)
    command = _command(script, folder) if interpreter is None else [*interpreter, script]
    argv = [os.fspath(word) for word in (*command, *args)]
    if sys.platform == "win32":
        # Windows searches the parent's PATH, and only for .exe files.
        argv[0] = shutil.which(argv[0], path=child_env.get("PATH")) or argv[0]
    data = input.encode() if isinstance(input, str) else input
    try:
        result = run_bounded(argv, timeout=timeout, input=data, cwd=folder, env=child_env)
    except OSError as error:
        status = 127 if isinstance(error, FileNotFoundError) else 126
        return ScriptResult(argv, status, b"", os.fsencode(f"{argv[0]}: {error.strerror}\n"))
    return ScriptResult(
        argv, result.returncode, result.stdout, result.stderr, result.timed_out, result.truncated
    )


def _environment(extra: Mapping[str, StrPath | None], stub_dirs: Sequence[StrPath]) -> dict[str, str]:
    wanted = {**{name: os.environ.get(name) for name in _INHERITED_VARIABLES}, **extra}
    env = {name: os.fspath(value) for name, value in wanted.items() if value is not None}
    if stub_dirs:
        env["PATH"] = os.pathsep.join([*map(os.path.abspath, stub_dirs), env.get("PATH", os.defpath)])
    return env


def _command(script: StrPath, folder: Path) -> list[StrPath]:
    path = folder / script
    by_extension = _INTERPRETERS.get(path.suffix)
    is_bare_name = isinstance(script, str) and not os.path.dirname(script)
    if is_bare_name and not (by_extension and path.exists()):
        return [script]
    if not os.access(path, os.R_OK) or not path.is_file():
        return [path]  # the launch fails with the system's own reason
    by_shebang = _shebang_interpreter(path)
    # A .py file gets the interpreter that has the project's packages, whichever Python it names.
    if by_shebang and not (by_extension == sys.executable and "python" in " ".join(by_shebang)):
        return [*by_shebang, path]
    return [by_extension, path] if by_extension else [path]


def _shebang_interpreter(path: Path) -> list[str]:
    with path.open("rb") as file:
        line = file.readline(1024)
    if not line.startswith(b"#!"):
        return []
    words = os.fsdecode(line[2:]).split()
    if words[:2] in (["/usr/bin/env", "python"], ["/usr/bin/env", "python3"]):
        return [sys.executable, *words[2:]]  # the one with the project's packages, activated or not
    if sys.platform == "win32":
        return [os.path.basename(word) for word in words if word not in ("/usr/bin/env", "-S")]
    return os.fsdecode(line[2:]).strip().split(maxsplit=1)  # the kernel passes at most one argument
