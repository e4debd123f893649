"""`stub`: a fake program that records how it was called."""

import os
import pickle
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from ._scripts import StrPath

_PROGRAM = Path(__file__).with_name("_stub_program.py")


@dataclass(frozen=True)
class StubCall:
    args: list[str]
    input_bytes: bytes
    cwd: Path
    env: dict[str, str] = field(repr=False)

    @property
    def input(self) -> str:
        return self.input_bytes.decode(errors="replace")


@dataclass(frozen=True)
class Stub:
    path: Path
    _records: Path = field(repr=False)

    @property
    def calls(self) -> list[StubCall]:
        """The calls so far, oldest first."""
        records = (pickle.loads(path.read_bytes()) for path in sorted(self._records.glob("*.call")))
        return [StubCall(args, data, Path(cwd), env) for args, data, cwd, env in records]


def stub(
    directory: StrPath,
    name: str,
    *,
    stdout: str | bytes = "",
    stderr: str | bytes = "",
    returncode: int = 0,
    read_input: bool = True,
) -> Stub:
    """Put a program called `name` in `directory`, replacing an earlier stub and its calls.

    It reads its input to the end. Turn `read_input` off where it inherits a stdin that is not meant for it.
    """
    if name in ("", "..") or Path(name).name != name:
        raise ValueError(f"a stub's name must be a plain file name, not {name!r}")
    if not isinstance(returncode, int) or not 0 <= returncode <= 255:
        raise ValueError(f"returncode must be an integer from 0 to 255, not {returncode!r}")
    folder = Path(directory).absolute()
    records = folder / f".{name}.stub"
    records.mkdir(parents=True, exist_ok=True)
    for earlier_call in records.glob("*.call"):
        earlier_call.unlink()
    outputs = [text.encode() if isinstance(text, str) else text for text in (stdout, stderr)]
    (records / "behaviour").write_bytes(pickle.dumps((*outputs, returncode, read_input)))

    # A launcher, because a #! line cannot hold an interpreter's path that has spaces or is long.
    command = [sys.executable, "-I", "-S", str(_PROGRAM), str(records)]
    if sys.platform == "win32":
        path = folder / f"{name}.cmd"
        launcher = f"@{subprocess.list2cmdline(command)} %*\r\n"
    else:
        path = folder / name
        launcher = f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'
    path.unlink(missing_ok=True)  # never write through a link to the real program
    path.write_bytes(os.fsencode(launcher))
    path.chmod(0o755)
    return Stub(path, records)
